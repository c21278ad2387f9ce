"""Wire models. The extension's TypeScript types are generated from them."""
