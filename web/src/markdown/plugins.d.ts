declare module "markdown-it-mark" {
  const plugin: (md: import("markdown-it").MarkdownIt) => void;
  export default plugin;
}

declare module "markdown-it-footnote" {
  const plugin: (md: import("markdown-it").MarkdownIt) => void;
  export default plugin;
}
