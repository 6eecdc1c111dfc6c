"""The inner loops of the tree learners: one search for a split, under stumps, boosted trees and forests.

This is Python that numba can compile, and that gives the same numbers when it is not compiled; `compiled_loops` runs it
either way. It is one file because numba's cache notices a change only in the file of the function that was called.

The loops allocate nothing and keep their state in their arguments. So `boost` and `grow_trees` can return once they
have spent a `budget`, counted in values visited, and go on when called again.

A row's weight is a whole number of units, signed by its label, and all the weights together have about UNITS. Sums
are then exact in any order. Gains within TIE of the best are equal: the feature offered first wins, then the lower
threshold, and a constant rule comes last.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LEAF = -1
UNITS = 2**61
TIE = 1e-12  # as a share of the whole weight
TIED_VOTE = 1e-9  # a sum of α this close to 0 is a tie, whatever order it was added in
RNG_MODULUS = 2**31 - 1  # the modulus of Park and Miller's generator, which draws the offers
DISTINCT = -1.0  # in place of the least gap of a feature in which any two neighbours can be parted

_TIE_UNITS = round(TIE * UNITS)
_LEAST_WEIGHT = 1e-15 * UNITS  # keeps a side that weighs next to nothing from turning rounding into purity
_FEW = 40  # rows that are sorted by insertion
_NODE_COST = 20  # in values


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()))


# A tree's nodes lie in depth-first order. Values up to the threshold go to the next node, and larger ones to `right`.
NODE = _record(
    threshold="f8", slack="f8", feature="i4", right="i4", depth="i4", plus="i4", minus="i4", offers="i4", positive="?"
)
PENDING_NODE = _record(start="i8", end="i8", depth="i8", parent="i8", signed_weight="i8", weight="i8", positive="i8")
ROUTE = _record(start="i8", end="i8", x0="i8", x1="i8", y0="i8", y1="i8")
PROGRESS = _record(
    trees="i8", root="i8", nodes="i8", pending="i8", offers="i8", root_offers="i8", rng_state="i8", routed="i8",
    routes="i8", boxes="i8",
)  # fmt: skip
ROUND = _record(error="f8", alpha="f8", log_z="f8", mistakes="i8", train_error="f8")
TALLY = _record(
    train_wrong="i8", test_wrong="i8", oob_rows="i8", oob_wrong="i8", pairs="i8", split_pairs="i8", own_out="i8",
    own_out_wrong="i8", own_test_wrong="i8",
)  # fmt: skip

# Each array's type and dimensions, from which the compiler takes its signatures.
Array = NDArray[Any]
_Floats = Annotated[Array, "f8", 1]
_FloatRows = Annotated[Array, "f8", 2]
_Ints = Annotated[Array, "i8", 1]
_IntRows = Annotated[Array, "i8", 2]
_Bools = Annotated[Array, "?", 1]
_BoolRows = Annotated[Array, "?", 2]
Rows = Annotated[Array, "u4", 1]
RowTable = Annotated[Array, "u4", 2]


class Presorted(NamedTuple):
    """A table with one row for each feature, and its order by each."""

    values: _FloatRows  # of the training rows, and then of any test rows
    order: RowTable  # the training rows by rising value
    places: RowTable  # where each lies in that order; needed only where `TreeBuffers.lists` has a single row
    gaps: _Floats  # a cut needs more room than this between two values


class TreeBuffers(NamedTuple):
    """Trees under way, one after another, and the memory that they work in."""

    max_depth: int
    offered: int  # features at a node, and more while all of those are constant in it
    unit: int  # of `plus` and `minus` in a node
    last_by_error: bool  # a branch's last cut has least weighted error, not least Gini impurity
    progress: Annotated[Array, PROGRESS, 1]
    units: _Ints
    lists: RowTable  # the sample, with each pending node's rows together: in every feature's order, or once in no order
    spare: RowTable
    gains: _Ints  # of the cuts of one feature
    best_gains: _Ints  # of each feature offered
    pool: _Ints  # the features, with those offered in front
    pending: Annotated[Array, PENDING_NODE, 1]  # a stack of the nodes still to be grown
    nodes: Annotated[Array, NODE, 1]
    offers: Annotated[Array, "i2", 1]  # to each split, unless every feature is offered; a node has where its own end


class TreeBatch(NamedTuple):
    """Some trees of a forest: what they are given, and what is kept of each."""

    draws: _IntRows  # the rows of each tree's sample
    seeds: _Ints  # from 1 to RNG_MODULUS − 1
    across: int  # the feature along `xs`
    xs: _Floats  # the places of a map's cells, if there is one
    ys: _Floats
    others: Rows  # the rows outside the sample, with each node's together
    routes: Annotated[Array, ROUTE, 1]  # a stack of the nodes that they have still to pass
    counts: _IntRows  # how often each tree drew each row
    predictions: _BoolRows  # on every row
    boxes: Annotated[Array, "i2", 2]  # the cells in which a tree says +1, as x0, x1, y0, y1
    ends: _IntRows  # where each tree's nodes, offers and boxes end


def quick_view(array: Any) -> Any:
    """Plain Python indexes a memoryview about three times as fast as an array. Compiled, this is the array itself."""
    return memoryview(array)


def _score_cuts(
    table: Presorted, buffers: TreeBuffers, feature: int, rows: Rows, total: int, weight: int, by_error: bool,
    rival: int,
) -> int:  # fmt: skip
    """The gain of a cut after each of `rows`, which are in the feature's order, and the best. −1 is no cut.

    Cuts between equal values are struck out only if the feature could otherwise match the gain `rival`.
    """
    rows, units, gains, best = quick_view(rows), quick_view(buffers.units), quick_view(buffers.gains), -1
    if by_error:
        # A cut's error is half the weight, less how far the signed weight below it lies from half their sum.
        signed_weight = -(total // 2)
        for place in range(len(rows) - 1):
            signed_weight += units[rows[place]]
            gains[place] = abs(signed_weight)
            best = max(best, abs(signed_weight))
    else:
        # Gini impurity is half the weight, less half the sum over both sides of (signed weight)² / weight.
        signed_weight = mass = 0
        for place in range(len(rows) - 1):
            unit = units[rows[place]]
            signed_weight += unit
            mass += abs(unit)
            low, high = float(signed_weight), float(total - signed_weight)
            below, above = mass + _LEAST_WEIGHT, weight - mass + _LEAST_WEIGHT
            gain = int((low * low * above + high * high * below) / (below * above))
            gains[place] = gain
            best = max(best, gain)
    gap = table.gaps[feature]
    if gap != DISTINCT and best >= rival - _TIE_UNITS:
        values, best = quick_view(table.values[feature]), -1
        for place in range(len(rows) - 1):
            gain = gains[place] | -int(values[rows[place + 1]] <= values[rows[place]] + gap)
            gains[place] = gain
            best = max(best, gain)
    return best


def _sort(table: Presorted, feature: int, rows: Rows, spare: RowTable) -> None:
    """Put rows in a feature's order. Where few of many features are offered, that beats keeping all in order."""
    places, order, keys, other, tallies = table.places[feature], table.order[feature], spare[0], spare[1], spare[2]
    for place in range(len(rows)):
        key = places[rows[place]]
        while len(rows) <= _FEW and place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
    shift = 0
    while len(rows) > _FEW and len(order) >> shift:  # a radix sort, byte by byte
        for digit in range(257):
            tallies[digit] = 0
        for place in range(len(rows)):
            tallies[(np.int64(keys[place]) >> shift & 255) + 1] += 1
        for digit in range(256):
            tallies[digit + 1] += tallies[digit]
        for place in range(len(rows)):
            byte = np.int64(keys[place]) >> shift & 255
            other[tallies[byte]] = keys[place]
            tallies[byte] += 1
        keys, other, shift = other, keys, shift + 8
    for place in range(len(rows)):
        rows[place] = order[keys[place]]


def _start_tree(buffers: TreeBuffers, rows: int, rng_state: int) -> None:
    """Begin a tree on the first rows of the lists. With `rng_state` 0, features are offered in their own order."""
    progress, root, total, weight = buffers.progress[0], buffers.pending[0], 0, 0
    for row in range(len(buffers.units)):
        total += buffers.units[row]
        weight += abs(buffers.units[row])
    for feature in range(len(buffers.pool)):
        buffers.pool[feature] = feature
    root["start"], root["end"], root["depth"], root["parent"] = 0, rows, 0, -1
    root["signed_weight"], root["weight"], root["positive"] = total, weight, total > 0
    progress["root"], progress["root_offers"] = progress["nodes"], progress["offers"]
    progress["pending"], progress["rng_state"] = 1, rng_state


def _grow(budget: int, table: Presorted, buffers: TreeBuffers, predictions: _Bools) -> int:
    """Grow the pending nodes, and give each row of the sample its leaf's label. Returns the budget that is left."""
    progress, lists, pool = buffers.progress[0], buffers.lists, buffers.pool
    units, width = buffers.units, len(buffers.pool)
    in_order = len(lists) == width
    while progress["pending"] and budget > 0:
        progress["pending"] -= 1
        pending_node, node = buffers.pending[progress["pending"]], buffers.nodes[progress["nodes"]]
        number = progress["nodes"] - progress["root"]
        start, end, depth = pending_node["start"], pending_node["end"], pending_node["depth"]
        total, weight = pending_node["signed_weight"], pending_node["weight"]
        progress["nodes"] += 1
        if pending_node["parent"] >= 0:
            buffers.nodes[progress["root"] + pending_node["parent"]]["right"] = number
        node["feature"], node["right"] = LEAF, LEAF
        node["depth"], node["positive"] = depth, pending_node["positive"] > 0
        node["plus"], node["minus"] = (weight + total) // (2 * buffers.unit), (weight - total) // (2 * buffers.unit)
        node["threshold"], node["slack"], node["offers"] = 0.0, 0.0, progress["offers"] - progress["root_offers"]
        if depth == buffers.max_depth or (depth and abs(total) == weight):
            continue

        by_error = buffers.last_by_error and depth + 1 == buffers.max_depth
        drawn, best, rows = 0, -1, lists[0, start:end]
        while drawn < width and (drawn < buffers.offered or best < 0) and (by_error or abs(total) < weight):
            if progress["rng_state"]:
                progress["rng_state"] = progress["rng_state"] * 48271 % RNG_MODULUS
                pick = drawn + progress["rng_state"] * (width - drawn) // RNG_MODULUS
                pool[drawn], pool[pick] = pool[pick], pool[drawn]
            if in_order:
                rows = lists[pool[drawn], start:end]
            else:
                _sort(table, pool[drawn], rows, buffers.spare)
            buffers.best_gains[drawn] = _score_cuts(table, buffers, pool[drawn], rows, total, weight, by_error, best)
            best = max(best, buffers.best_gains[drawn])
            drawn += 1
        budget -= (drawn + 1) * (end - start + _NODE_COST) * (1 if in_order else 3)
        # Gini takes a cut even if it gains nothing, since its worth may show only a level down.
        needed = max(best - _TIE_UNITS, max(1, abs(total // 2) - _TIE_UNITS) if by_error else 0)
        if best < needed:
            for place in range(len(rows)):
                predictions[rows[place]] = node["positive"]
            continue

        slot = 0
        while buffers.best_gains[slot] < needed:
            slot += 1
        feature = pool[slot]
        if slot < drawn - 1:
            if in_order:
                rows = lists[feature, start:end]
            else:
                _sort(table, feature, rows, buffers.spare)
            _score_cuts(table, buffers, feature, rows, total, weight, by_error, -1)
        signed_weight, mass, taken = units[rows[0]], abs(units[rows[0]]), 1
        while buffers.gains[taken - 1] < needed:
            signed_weight += units[rows[taken]]
            mass += abs(units[rows[taken]])
            taken += 1
        low, high = table.values[feature, rows[taken - 1]], table.values[feature, rows[taken]]
        node["feature"] = feature
        node["threshold"], node["slack"] = cut_between(low, high)
        if buffers.offered < width:
            for slot in range(drawn):
                buffers.offers[progress["offers"] + slot] = pool[slot]
            progress["offers"] += drawn
            node["offers"] += drawn

        right, left = pending_node, buffers.pending[progress["pending"] + 1]
        progress["pending"] += 2
        left["start"], left["end"], left["depth"], left["parent"] = start, start + taken, depth + 1, -1
        right["start"], right["depth"], right["parent"] = start + taken, depth + 1, number
        left["signed_weight"], left["weight"] = signed_weight, mass
        right["signed_weight"], right["weight"] = total - signed_weight, weight - mass
        left["positive"] = signed_weight > total // 2 if by_error else signed_weight > 0
        right["positive"] = signed_weight <= total // 2 if by_error else total > signed_weight
        if in_order and depth + 1 < buffers.max_depth and abs(signed_weight) + abs(total - signed_weight) < weight:
            _mark(predictions, rows, taken, False, True)
            for other in range(width):
                if other != feature:
                    _partition(lists[other, start:end], predictions, buffers.spare[0])
            budget -= width * (end - start) // 2
        _mark(predictions, rows, taken, left["positive"] > 0, right["positive"] > 0)
    return budget


def cut_between(low: float, high: float) -> tuple[float, float]:
    """A threshold and its slack: half-way between two values, or on the lower one if no number lies between them."""
    middle = midpoint(low, high)
    return (middle, min(middle - low, high - middle)) if low < middle < high else (low, 0.0)


def midpoint(low: float, high: float) -> float:
    """That of two decimals is the decimal between them: 0.4 for 0.1 and 0.7, where floats give 0.39999999999999997."""
    middle, size, scale = low / 2 + high / 2, max(abs(low), abs(high)), 1.0  # their sum may overflow
    if size >= 1e15:
        return middle
    while size * scale < 1e13 and scale < 1e22:
        scale *= 100
    decimal = math.floor(middle * scale + 0.5) / scale
    return decimal if abs(decimal - middle) <= 3e-16 * size and low < decimal < high else middle


def _mark(marks: _Bools, rows: Rows, taken: int, first: bool, rest: bool) -> None:
    marks, rows = quick_view(marks), quick_view(rows)
    for place in range(len(rows)):
        marks[rows[place]] = first if place < taken else rest


def _partition(rows: Rows, last: _Bools, spare: Rows) -> int:
    """Move the rows marked `last` behind the others, each kind in its order. Returns how many stay in front.

    Every row is written to both sides, which is quicker than a branch that cannot be foreseen.
    """
    rows, last, spare, back = quick_view(rows), quick_view(last), quick_view(spare), 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place - back] = spare[back] = row
        back += 1 if last[row] else 0
    behind = rows[len(rows) - back :]
    for place in range(back):
        behind[place] = spare[place]
    return len(rows) - back


def boost(
    budget: int, table: Presorted, buffers: TreeBuffers, positive: _Bools, losses: _Floats, weights: _Floats,
    predictions: _Bools, given: bool, rounds: Annotated[Array, ROUND, 1],
) -> bool:  # fmt: skip
    """Fill `rounds` with AdaBoost's, and tell whether that is done. It ends early at an α of 0 or ∞.

    `losses` is −yF, and the whole state between rounds. If the rule is `given`, `predictions` already has its labels.
    """
    progress, rows = buffers.progress[0], len(losses)
    while budget > 0:
        if not progress["pending"]:
            worst, whole = losses[0], 0.0
            for row in range(rows):
                worst = max(worst, losses[row])
            for row in range(rows):
                weights[row] = math.exp(losses[row] - worst)
                whole += weights[row]
            scale = UNITS / whole
            for row in range(rows):
                buffers.units[row] = int(weights[row] * (scale if positive[row] else -scale))
            budget -= 4 * rows
            if not given:
                for feature in range(len(buffers.pool) if buffers.max_depth > 1 else 0):
                    order, listed = table.order[feature], buffers.lists[feature]
                    for place in range(rows):
                        listed[place] = order[place]
                _start_tree(buffers, rows, 0)
        budget = _grow(budget, table, buffers, predictions)
        if progress["pending"]:
            break
        done = rounds[progress["trees"]]
        progress["trees"] += 1
        _reweigh(positive, losses, weights, predictions, done)
        if progress["trees"] == len(rounds) or not 0 < done["alpha"] < math.inf:
            return True
    return False


def _reweigh(positive: _Bools, losses: _Floats, weights: _Floats, predictions: _Bools, done: Any) -> None:
    """Measure a rule, and add it to the vote."""
    rows, whole, wrong, mistakes, outvoted = len(losses), 0.0, 0.0, 0, 0
    for row in range(rows):
        mistaken = int(predictions[row] != positive[row])
        whole += weights[row]
        wrong += weights[row] * mistaken
        mistakes += mistaken
    error, alpha, log_z = wrong / whole, math.inf, -math.inf
    if error >= 0.5 - TIE:
        error, alpha, log_z = 0.5, 0.0, 0.0
    elif mistakes:
        log_wrong = math.log(error) if error > 1e-250 else _log_weight(positive, losses, predictions) - math.log(whole)
        log_right = math.log1p(-error)
        alpha, log_z = (log_right - log_wrong) / 2, math.log(2.0) + (log_right + log_wrong) / 2
    for row in range(rows):
        loss = losses[row] + (alpha if predictions[row] != positive[row] else -alpha) if mistakes else -1.0
        losses[row] = loss
        outvoted += int(((-loss if positive[row] else loss) > TIED_VOTE) != positive[row])
    done["error"], done["alpha"], done["log_z"] = error, alpha, log_z
    done["mistakes"], done["train_error"] = mistakes, outvoted / rows


def _log_weight(positive: _Bools, losses: _Floats, predictions: _Bools) -> float:
    """Of a rule's mistakes, against the heaviest row's, where their weights have underflowed."""
    worst, heaviest, total = -math.inf, -math.inf, 0.0
    for row in range(len(losses)):
        worst = max(worst, losses[row])
        if predictions[row] != positive[row]:
            heaviest = max(heaviest, losses[row])
    for row in range(len(losses)):
        if predictions[row] != positive[row]:
            total += math.exp(losses[row] - heaviest)
    return heaviest - worst + math.log(total)


def grow_trees(budget: int, table: Presorted, buffers: TreeBuffers, positive: _Bools, batch: TreeBatch) -> bool:
    """Grow a tree on each of the batch's samples, and tell whether that is done."""
    progress = buffers.progress[0]
    while budget > 0 and progress["trees"] < len(batch.seeds):
        tree = progress["trees"]
        if not progress["routes"]:
            _start_on_sample(table, buffers, positive, batch, tree)
            budget -= table.values.shape[1] + buffers.lists.size
        budget = _grow(budget, table, buffers, batch.predictions[tree])
        budget = _route(budget, table, buffers, batch, batch.predictions[tree])
        if not progress["routes"]:
            batch.ends[tree, 0], batch.ends[tree, 1] = progress["nodes"], progress["offers"]
            batch.ends[tree, 2] = progress["boxes"]
            progress["trees"] += 1
    return bool(progress["trees"] == len(batch.seeds))


def _start_on_sample(table: Presorted, buffers: TreeBuffers, positive: _Bools, batch: TreeBatch, tree: int) -> None:
    """Begin a tree on its sample."""
    draws, counts, route, others, sampled = batch.draws[tree], quick_view(batch.counts[tree]), batch.routes[0], 0, 0
    for place in range(len(draws)):
        counts[draws[place]] += 1
    outside = quick_view(batch.others)
    for row in range(len(counts)):
        buffers.units[row] = counts[row] * (buffers.unit if positive[row] else -buffers.unit)
        outside[others] = row
        others += int(counts[row] == 0)
    for test_row in range(len(counts), len(positive)):
        outside[others] = test_row
        others += 1
    for feature in range(len(buffers.lists)):
        order, listed, sampled = quick_view(table.order[feature]), buffers.lists[feature], 0
        for place in range(len(order)):
            listed[np.uint64(sampled)] = order[place]
            sampled += int(counts[order[place]] > 0)
    _start_tree(buffers, sampled, batch.seeds[tree])
    route["start"], route["end"] = 0, others
    route["x0"], route["x1"], route["y0"], route["y1"] = 0, len(batch.xs), 0, len(batch.ys)
    buffers.progress[0]["routes"] = 1


def _route(budget: int, table: Presorted, buffers: TreeBuffers, batch: TreeBatch, predictions: _Bools) -> int:
    """Send the rows outside the sample, and the map's cells, down the newest tree."""
    progress, spare, marks = buffers.progress[0], buffers.spare[0], quick_view(predictions)
    while progress["routes"] and budget > 0:
        node, route = buffers.nodes[progress["routed"]], batch.routes[progress["routes"] - 1]
        rows = quick_view(batch.others[route["start"] : route["end"]])
        progress["routed"] += 1
        budget -= len(rows) + _NODE_COST
        if node["feature"] == LEAF:
            progress["routes"] -= 1
            _mark(predictions, rows, len(rows), node["positive"], node["positive"])
            if node["positive"] and route["x0"] < route["x1"] and route["y0"] < route["y1"]:
                box = batch.boxes[progress["boxes"]]
                box[0], box[1], box[2], box[3] = route["x0"], route["x1"], route["y0"], route["y1"]
                progress["boxes"] += 1
            continue
        values, threshold = quick_view(table.values[node["feature"]]), float(node["threshold"])
        for row in rows:
            marks[row] = values[row] > threshold
        left = batch.routes[progress["routes"]]
        progress["routes"] += 1
        left["start"], left["end"] = route["start"], route["start"] + _partition(rows, predictions, spare)
        left["x0"], left["x1"], left["y0"], left["y1"] = route["x0"], route["x1"], route["y0"], route["y1"]
        route["start"] = left["end"]
        if node["feature"] == batch.across:
            left["x1"] = route["x0"] = _bisect(batch.xs, threshold, route["x0"], route["x1"])
        else:
            left["y1"] = route["y0"] = _bisect(batch.ys, threshold, route["y0"], route["y1"])
    return budget


def _bisect(places: _Floats, threshold: float, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if places[middle] <= threshold:
            low = middle + 1
        else:
            high = middle
    return low


def count_votes(
    before: int, positive: _Bools, counts: _IntRows, predictions: _BoolRows, votes: Annotated[Array, "i4", 2],
    wrong: _BoolRows, tallies: Annotated[Array, TALLY, 1],
) -> None:  # fmt: skip
    """Add some trees to the votes of those `before`, and count the mistakes after each.

    `votes` has for each row the trees that say +1, the trees that did not draw it, and those of them that say +1.
    Pairs of trees are counted on the test rows, or among each training row's out-of-bag trees if there are none.
    """
    plus, oob_trees, oob_plus = quick_view(votes[0]), quick_view(votes[1]), quick_view(votes[2])
    positive, rows = quick_view(positive), counts.shape[1]
    for tree in range(len(tallies)):
        predicted, drawn, mistaken = quick_view(predictions[tree]), quick_view(counts[tree]), quick_view(wrong[tree])
        tally, trees = tallies[tree], before + tree + 1
        train_wrong = oob_rows = oob_wrong = pairs = split_pairs = own_out = own_wrong = 0
        for row in range(rows):
            out, yes, label = int(drawn[row] == 0), int(predicted[row]), int(positive[row])
            voters, plus_votes = int(oob_trees[row]) + out, int(oob_plus[row]) + (out & yes)
            all_plus_votes = int(plus[row]) + yes
            oob_trees[row], oob_plus[row], plus[row] = voters, plus_votes, all_plus_votes
            miss = (int(2 * plus_votes > voters) ^ label) & int(voters > 0)
            mistaken[row] = miss
            train_wrong += int(2 * all_plus_votes > trees) ^ label
            oob_rows += int(voters > 0)
            oob_wrong += miss
            pairs += voters * (voters - 1)
            split_pairs += 2 * plus_votes * (voters - plus_votes)
            own_out += out
            own_wrong += out & (yes ^ label)
        tally["train_wrong"], tally["oob_rows"], tally["oob_wrong"] = train_wrong, oob_rows, oob_wrong
        tally["own_out"], tally["own_out_wrong"] = own_out, own_wrong
        predicted, mistaken, labels, tested = predicted[rows:], mistaken[rows:], positive[rows:], plus[rows:]
        if len(labels):
            pairs, split_pairs = len(labels) * trees * (trees - 1), 0
        test_wrong = own_wrong = 0
        for row in range(len(labels)):
            yes, label = int(predicted[row]), int(labels[row])
            plus_votes = int(tested[row]) + yes
            miss = int(2 * plus_votes > trees) ^ label
            tested[row], mistaken[row] = plus_votes, miss
            test_wrong += miss
            own_wrong += yes ^ label
            split_pairs += 2 * plus_votes * (trees - plus_votes)
        tally["test_wrong"], tally["own_test_wrong"] = test_wrong, own_wrong
        tally["pairs"], tally["split_pairs"] = pairs, split_pairs
