"""Pictures that several labs share."""
