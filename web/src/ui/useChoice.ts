import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

type Options<T> = {
  items: T[];
  query: string;
  /** While the items still belong to an earlier query, Enter waits for the right ones. */
  stale?: boolean;
  /** `aside` is set when Ctrl or Cmd was held. */
  choose: (item: T, aside: boolean) => void;
};

/** The attributes that make a text box steer a list of options with the arrow keys and Enter. */
export function useChoice<T>({ items, query, stale, choose }: Options<T>) {
  const id = useId();
  const [cursor, setCursor] = useState({ query, index: 0 });
  const at = cursor.query === query ? Math.min(cursor.index, items.length - 1) : 0;
  const entered = useRef<{ aside: boolean } | null>(null);

  const chooseAt = (index: number, aside: boolean) => {
    const item = items[index];
    if (item !== undefined) choose(item, aside);
  };
  useLayoutEffect(() => {
    if (stale || !entered.current) return;
    chooseAt(at, entered.current.aside);
    entered.current = null;
  });
  useLayoutEffect(() => {
    document.getElementById(id)?.scrollTo(0, 0);
  }, [query]);

  const reveal = (index: number) =>
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: "nearest" });

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && items.length) {
      const index = (at + step + items.length) % items.length;
      setCursor({ query, index });
      reveal(index);
    } else if (event.key === "Enter") {
      const aside = event.ctrlKey || event.metaKey;
      if (stale) entered.current = { aside };
      else chooseAt(at, aside);
    } else return;
    event.preventDefault();
  }

  return {
    at,
    /** For a list that draws the chosen option only once it is chosen. */
    reveal: () => reveal(at),
    input: {
      role: "combobox" as const,
      "aria-expanded": items.length > 0,
      "aria-controls": id,
      "aria-activedescendant": items.length ? `${id}-${at}` : undefined,
      autocomplete: "off",
      spellcheck: false,
      onKeyDown,
    },
    list: { id, role: "listbox" as const, hidden: items.length === 0 },
    option: (index: number) => ({
      id: `${id}-${index}`,
      role: "option" as const,
      "aria-selected": index === at,
      onPointerMove: () => index !== at && setCursor({ query, index }),
      onMouseDown: (event: MouseEvent) => event.preventDefault(),
      onClick: (event: MouseEvent) => chooseAt(index, event.ctrlKey || event.metaKey),
    }),
  };
}
