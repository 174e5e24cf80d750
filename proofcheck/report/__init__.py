"""Reports in HTML, Markdown and LaTeX. Results become blocks, and each format renders those."""
