"""Reading an economy and reshaping it, for any language and world."""
