"""One node's arithmetic, as a template for each kind of layer. The player fills it by indexing."""
