"""Whether a training loss is consistent: surrogates, links, and losses that are matrices."""
