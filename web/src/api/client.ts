// Calls to the server. Paths are given without the leading `/api`.

const TOKEN_KEY = "ibid.token";

function adoptToken() {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (!token) return;
  localStorage.setItem(TOKEN_KEY, token);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
adoptToken();

/** A failed call, with a message for the user. `status` is 0 when the server was not reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;
export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** An array repeats its name; an undefined value is left out. */
export type Query = Record<string, string | number | string[] | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => `${name}=${encodeURIComponent(String(one).toWellFormed())}`),
  );
  return pairs.length ? `${path}?${pairs.join("&")}` : path;
}

async function send(method: string, path: string, body?: unknown, init?: RequestInit) {
  const headers = new Headers({ Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? ""}` });
  const isBytes = body instanceof Blob;
  if (body !== undefined)
    headers.set("Content-Type", isBytes ? "application/octet-stream" : "application/json");
  const sent = isBytes ? body : JSON.stringify(body);
  let response: Response;
  try {
    response = await fetch(`/api${path}`, { ...init, method, headers, body: sent });
  } catch (error) {
    if (init?.signal?.aborted) throw error;
    throw new ApiError("ibid cannot be reached. Is it still running?", 0);
  }
  if (response.ok) return response;
  const failure = (await response.json().catch(() => ({}))) as { error?: string };
  throw new ApiError(failure.error ?? `The request failed (${response.status}).`, response.status);
}

const json = async <T>(response: Promise<Response>) => (await (await response).json()) as T;

/** Each call rejects with an ApiError. */
export const api = {
  get: <T>(path: string, query?: Query, signal?: AbortSignal) =>
    json<T>(send("GET", withQuery(path, query), undefined, { signal })),
  post: <T = object>(path: string, body: unknown = {}) => json<T>(send("POST", path, body)),
  put: <T = object>(path: string, body: unknown) => json<T>(send("PUT", path, body)),
  patch: <T = object>(path: string, body: unknown, init?: RequestInit) =>
    json<T>(send("PATCH", path, body, init)),
  delete: <T = object>(path: string, query?: Query, init?: RequestInit) =>
    json<T>(send("DELETE", withQuery(path, query), undefined, init)),
  blob: async (path: string, query?: Query, signal?: AbortSignal) =>
    (await send("GET", withQuery(path, query), undefined, { signal })).blob(),
};

export type StreamOptions<E> = {
  /** Asked again for each connection, so that it can name where to resume. */
  path: () => string;
  signal: AbortSignal;
  onEvent: (event: E & { id?: number }) => void;
  /** Called with nothing once connected, and with the cause when the connection is lost. */
  onConnection?: (failure?: ApiError) => void;
};

async function* linesOf(response: Response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

async function* eventsOf(response: Response) {
  let fields: Record<string, string> = {};
  for await (const line of linesOf(response)) {
    const [, name, value] = /^(event|data|id): ?(.*?)\r?$/s.exec(line) ?? [];
    if (name) fields[name] = value ?? "";
    if (line.trim()) continue;
    const { event, data, id } = fields;
    if (data) yield { event, data: JSON.parse(data) as unknown, id: id ? Number(id) : undefined };
    fields = {};
  }
}

/**
 * Follows server-sent events, and connects again whenever the stream ends or breaks. Resolves
 * once `signal` aborts or after an `end` event; rejects if the stream does not exist. A browser
 * has six connections to a host across all its tabs, so abort what is not on screen.
 */
export async function stream<E extends { event: string }>(options: StreamOptions<E>) {
  const { path, signal, onEvent, onConnection } = options;
  let failures = 0;
  while (!signal.aborted) {
    try {
      const response = await send("GET", path(), undefined, { signal });
      onConnection?.();
      for await (const event of eventsOf(response)) {
        failures = 0;
        if (signal.aborted) return;
        onEvent(event as unknown as E & { id?: number });
        if (event.event === "end") return;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (hasStatus(error, 404)) throw error;
      onConnection?.(error instanceof ApiError ? error : new ApiError(messageOf(error), 0));
    }
    await new Promise((resume) => setTimeout(resume, Math.min(100 * 2 ** failures++, 2000)));
  }
}
