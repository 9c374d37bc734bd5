import { useEffect, useRef, useState } from "preact/hooks";
import { api, messageOf } from "../api/client";

export type FormCard = { id: string; form?: { kind: string } };
export type FormProps<C> = {
  card: C;
  onChange: (card: C) => void;
  /** True from a keystroke until the card shows it. */
  onBusy?: (busy: boolean) => void;
};

const TYPING_PAUSE = 200;

/** What is being typed. It is sent one request at a time, so the last edit is the last to land. */
export function useEdits<C extends FormCard, A>(props: FormProps<C>, latest: A) {
  const [values, setValues] = useState(latest);
  const [failure, setFailure] = useState<string>();
  const state = useRef({ props, values, busy: false, sending: false, timer: 0 }).current;
  state.props = props;

  function setBusy(busy: boolean) {
    state.busy = busy;
    state.props.onBusy?.(busy);
  }

  async function send() {
    if (state.sending) return;
    state.sending = true;
    const sent = state.values;
    try {
      const card = await api.patch<C>(`/cards/${state.props.card.id}`, { arguments: sent });
      setFailure(undefined);
      state.props.onChange(card);
      if (sent === state.values) setBusy(false);
    } catch (error) {
      // It stays busy: the card is not what the fields show.
      setFailure(messageOf(error));
    }
    state.sending = false;
    if (sent !== state.values) void send();
  }

  function edit(change: Partial<A>, pause = TYPING_PAUSE) {
    setValues((state.values = { ...state.values, ...change }));
    setBusy(true);
    clearTimeout(state.timer);
    state.timer = window.setTimeout(() => void send(), pause);
  }

  // Another window may edit the same card.
  useEffect(() => {
    const typing =
      document.hasFocus() && document.activeElement?.closest(".task-form, .search-form");
    if (!state.busy && !typing) setValues((state.values = latest));
  }, [JSON.stringify(latest)]);
  useEffect(() => () => clearTimeout(state.timer), []);
  return { values, edit, failure, retry: send };
}
