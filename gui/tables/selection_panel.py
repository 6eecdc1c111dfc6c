"""The preview's side column: label, positive class, features and test data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from shatterlab.engine.tables.options import FileData, TableSource
from shatterlab.engine.tables.preview import Preview
from shatterlab.engine.tables.table import ParsedTable
from shatterlab.engine.text import words
from shatterlab.gui.widgets.inputs import Slider
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, tooltip, vbox

from .format_bar import ChoiceBox
from .tick_list import TickItem, TickList

NO_TEST, HOLD_OUT, OTHER_FILE = "none", "hold-out", "other"  # what `test` offers beside each TableSource
_PERCENT_A_STEP, _MOST_STEPS = 5, 10


def _help(name: str) -> str:
    return FileData.model_fields[name].description or ""


class SelectionPanel(QWidget):
    changed = Signal(object)  # a dict of FileData's fields

    def __init__(self) -> None:
        super().__init__()
        self.preview: Preview | None = None
        self._tests: list[TableSource] = []
        self.label = ChoiceBox("Label", "The column to predict.")
        self.positive, self.features = TickList("Positive class", most_rows=6.5), TickList("Features", most_rows=4)
        self.positive.setToolTip(tooltip(_help("positive")))
        self.features.setToolTip(tooltip(_help("features")))
        self.all = button("All numbers", self._tick_all, "Tick or untick every column of numbers.", "flat")
        self.categories = button("Numbers as categories…", self._list_categories, _help("categories"), "flat")
        self.category_menu = QMenu(self)
        self.category_menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.test = ChoiceBox("Test data", "Rows that are only used to measure the error.")
        self.share, self._share_text = Slider("Share for testing"), label()
        self.share.setRange(1, _MOST_STEPS)
        self.share.setPageStep(2)
        self.share.setValue(5)
        self._share_row = QWidget()
        self._share_row.setLayout(hbox(self.share, self._share_text, grow=self.share))
        self.label.picked.connect(self._pick_label)
        self.positive.toggled.connect(self._toggle_class)
        self.features.toggled.connect(self.toggle_feature)
        self.share.valueChanged.connect(self._show_share)
        self._show_share()
        self.setEnabled(False)  # until there is a table
        heading = hbox(label("Features", "muted"), STRETCH, self.all)
        features = vbox(heading, self.features, hbox(STRETCH, self.categories), gap=0, grow=self.features)
        positive = vbox(label("Positive class", "muted"), self.positive, gap=3)
        self.setLayout(vbox(self.label, positive, features, self.test, self._share_row, gap=8, grow=features))

    @property
    def holdout(self) -> float:
        return self.share.value() * _PERCENT_A_STEP / 100

    def hold_out(self, share: float) -> None:
        if share:
            self.share.setValue(round(100 * share / _PERCENT_A_STEP))

    def show_preview(self, preview: Preview) -> None:
        self.preview, table = preview, preview.table
        self.setEnabled(True)
        names = {index: column.name[:80] for index, column in enumerate(table.columns)}
        names |= {index: f"{names[index]} ({values} values)" for index, values in preview.candidates.items()}
        self.label.show_options(names, preview.label)
        classes = preview.classes
        rows = zip(classes.keys, classes.names, classes.counts, strict=True) if classes else ()
        entries = [TickItem(key, name, words.count(count, "row")) for key, name, count in rows]
        entries += [TickItem(word, word, "missing, unless ticked") for word in preview.missing_words]
        self.positive.show_entries(entries, preview.positive)
        others = [index for index in range(len(table.columns)) if index != preview.label]
        self.features.show_entries([_feature_item(table, index) for index in others], set(preview.features))
        self.all.setVisible(preview.request.most_features > 1)
        self.categories.setVisible(preview.request.most_features > 1 and bool(self._numbers(preview)))
        self._update_all_button()

    def show_test(self, test: TableSource | None, holding_out: bool) -> None:
        if test:
            self._tests = [*(other for other in self._tests if other.content != test.content), test]
        options: dict[object, str] = {NO_TEST: "None: every row trains", HOLD_OUT: "Hold out some of the rows"}
        options |= {source: source.name for source in self._tests}
        self.test.show_options({**options, OTHER_FILE: "A file…"}, test or (HOLD_OUT if holding_out else NO_TEST))
        self._share_row.setVisible(holding_out)

    def toggle_feature(self, index: int) -> None:
        if self.preview and index != self.preview.label:
            ticked = {key for key in self.features.ticked if isinstance(key, int)}
            self._tick_features({index} if self.preview.request.most_features == 1 else ticked ^ {index})

    def _tick_all(self) -> None:
        if preview := self.preview:
            columns = enumerate(preview.table.columns)
            numeric = {index for index, column in columns if column.kind != "text" and index != preview.label}
            self._tick_features(set() if self.features.ticked else numeric)

    @staticmethod
    def _numbers(preview: Preview) -> list[int]:
        """The columns that could be read as categories instead."""
        columns, chosen = enumerate(preview.table.columns), preview.request.data.options.categories or ()
        return [i for i, column in columns if i != preview.label and (column.kind == "numbers" or i + 1 in chosen)]

    def _list_categories(self) -> None:
        if preview := self.preview:
            self.category_menu.clear()
            for index in self._numbers(preview):
                column = preview.table.columns[index]
                action = self.category_menu.addAction(column.name[:60].replace("&", "&&"))
                action.setCheckable(True)
                action.setChecked(column.role == "category")
                action.triggered.connect(lambda _=False, index=index: self._toggle_category(preview, index))
            self.category_menu.popup(self.categories.mapToGlobal(self.categories.rect().bottomLeft()))

    def _toggle_category(self, preview: Preview, index: int) -> None:
        chosen = {*(preview.request.data.options.categories or ())} ^ {index + 1}
        self._tick_features({*preview.features, index}, categories=list(chosen))

    def _tick_features(self, ticked: set[int], **others: object) -> None:
        # Shown at once, so that a second click builds on the first even while the worker is busy.
        self.features.show_entries(self.features.entries, ticked)
        self._update_all_button()
        self.changed.emit({"features": [index + 1 for index in sorted(ticked)], **others})

    def _update_all_button(self) -> None:
        self.all.setText("Untick all" if self.features.ticked else "Tick all numbers")
        self.all.setAccessibleName(self.all.text())

    def _pick_label(self, index: int) -> None:
        if self.preview and index != self.preview.label:
            chosen = self.preview.request.data.options.features
            kept = [number for number in chosen or () if number != index + 1]
            self.changed.emit({"label": index + 1, "positive": None, "features": kept or None})

    def _toggle_class(self, key: str) -> None:
        if (preview := self.preview) and preview.label is not None:
            ticked = set(self.positive.ticked) ^ {key}
            keys = preview.classes.keys if preview.classes else ()
            if len(keys) == 2 and key in keys:  # one of two is always positive, so a click swaps them
                ticked = {key} if key in ticked else {other for other in keys if other != key}
            self.positive.show_entries(self.positive.entries, ticked)
            self.changed.emit({"label": preview.label + 1, "positive": sorted(map(str, ticked))})

    def _show_share(self) -> None:
        self._share_text.setText(words.percent(self.holdout))


def _feature_item(table: ParsedTable, index: int) -> TickItem:
    column = table.columns[index]
    if column.kind == "numbers" and len(column.invalid_rows):
        return TickItem(index, column.name, words.count(len(column.invalid_rows), "bad cell"), faulty=True)
    if table.counts_rows(index):
        return TickItem(index, column.name, "counts rows")
    if table.is_identifier(index):
        return TickItem(index, column.name, "identifier")
    if column.empty:
        return TickItem(index, column.name, "empty")
    if column.kind == "text":
        return TickItem(index, column.name, "categories" if column.role == "category" else "text")
    return TickItem(index, column.name, f"{gaps:,} missing" if (gaps := int(column.missing.sum())) else "")
