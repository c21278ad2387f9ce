"""Words of any text, a goal's or a page's: tokens, stems, closed classes and the shapes of values."""
