import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";

type Fetched<T> = { data?: T; error?: string; request?: unknown };

/**
 * What `fetch` gives, fetched again whenever `inputs` change. The last result stays until a newer
 * one comes, and one that is overtaken is dropped. `stale` holds until the newest has come.
 */
export function useFetched<T>(
  fetch: () => Promise<T>,
  inputs: (string | number | boolean | undefined)[],
) {
  const [result, setResult] = useState<Fetched<T>>({});
  const order = useRef({ sent: 0, shown: 0 }).current;
  const request = JSON.stringify(inputs);
  useLayoutEffect(() => {
    const number = ++order.sent;
    const show = (outcome: Fetched<T>) => {
      if (number < order.shown) return;
      order.shown = number;
      setResult({ ...outcome, request });
    };
    fetch().then(
      (data) => show({ data }),
      (error: unknown) => show({ error: messageOf(error) }),
    );
  }, [request]);
  return { data: result.data, error: result.error, stale: result.request !== request };
}

/** Runs what a form asks for, and keeps its failure to be shown in place. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }
  const onSubmit = (work: () => Promise<unknown>) => (event: Event) => {
    event.preventDefault();
    if (!state.busy) void run(work);
  };
  return { ...state, run, onSubmit };
}

/** Whether `condition` has held for a while, so that what passes quickly does not flash by. */
export function useLasting(condition: boolean, milliseconds: number) {
  const [lasted, setLasted] = useState(false);
  useEffect(() => {
    setLasted(false);
    const timer = condition ? setTimeout(() => setLasted(true), milliseconds) : undefined;
    return () => clearTimeout(timer);
  }, [condition]);
  return condition && lasted;
}
