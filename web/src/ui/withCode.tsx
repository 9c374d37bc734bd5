/** Plain text, with what stands between backticks drawn as code. */
export const withCode = (text: string) =>
  text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? <code>{part}</code> : part));
