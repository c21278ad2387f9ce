"""Controls that are only pixels: text read from a canvas or an image, offered as targets."""
