import { signal } from "@preact/signals";
import { AlarmClock, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion, vaults } from "../state/app";
import { isOn } from "../state/preferences";
import { flushEditor, openNote } from "../state/bridge";
import { useFetched } from "../ui/hooks";
import { Button, IconButton } from "../ui/Button";
import { attempt } from "../ui/Toast";
import type { Reminder } from "./types";
import "./tasks.css";

type Fate = "announced" | "dismissed";

const STORE = "ibid.reminders";
const MOST_SHOWN = 3;
// Timers stand still while the machine sleeps, so the clock is looked at instead.
const TICK = 1000;
const HOUR = 3_600_000;
const FORGOTTEN_AFTER = 14 * 24 * HOUR;

/** What became of each reminder, for all windows and across reloads. */
function stored(): Record<string, { fate: Fate; at: number } | undefined> {
  try {
    return JSON.parse(localStorage.getItem(STORE) ?? "{}") as ReturnType<typeof stored>;
  } catch {
    return {};
  }
}
const fates = signal(stored());

function record({ key, at }: Reminder, fate: Fate) {
  const recent = Object.entries(stored()).filter(
    ([, one]) => one && one.at * 1000 > Date.now() - FORGOTTEN_AFTER,
  );
  fates.value = { ...Object.fromEntries(recent), [key]: { fate, at } };
  localStorage.setItem(STORE, JSON.stringify(fates.value));
}

const open = ({ vault, span }: Reminder) =>
  attempt(() => openNote({ vault, path: span.path }, { span }));
const permission = signal("Notification" in window ? Notification.permission : "denied");

function timeText({ at }: Reminder) {
  const due = new Date(at * 1000);
  const weekday = due.toDateString() === new Date().toDateString() ? undefined : "short";
  return due.toLocaleString(undefined, { weekday, hour: "numeric", minute: "2-digit" });
}

const announce = (reminder: Reminder) =>
  navigator.locks.request(STORE, () => {
    if (stored()[reminder.key]) return;
    record(reminder, "announced");
    if (permission.value !== "granted") return;
    const body = `Due ${timeText(reminder)}`;
    new Notification(reminder.text, { body, tag: reminder.key }).onclick = () => {
      window.focus();
      void open(reminder);
    };
  });

function DueTask({ reminder }: { reminder: Reminder }) {
  useEffect(() => void announce(reminder), []);
  const { vault, key, span } = reminder;
  const finish = () =>
    attempt(async () => {
      await flushEditor();
      await api.post(`/vaults/${vault}/reminders/done`, { path: span.path, key });
      record(reminder, "dismissed");
    });
  return (
    <div class="toast reminder">
      <AlarmClock size={16} aria-hidden />
      <button type="button" class="grow" onClick={() => void open(reminder)}>
        <strong>{reminder.text}</strong>
        <span class="task-remark">
          {timeText(reminder)} · {span.title}
        </span>
      </button>
      <Button small onClick={() => void finish()}>
        Done
      </Button>
      <IconButton small icon={X} label="Dismiss" onClick={() => record(reminder, "dismissed")} />
    </div>
  );
}

const minute = signal(0);
const byVault = signal<Record<string, Reminder[]>>({});

function Follow({ vault }: { vault: string }) {
  const { data } = useFetched(
    () => api.get<{ reminders: Reminder[] }>(`/vaults/${vault}/reminders`),
    [notesVersion(vault), Math.floor(minute.value / 60)],
  );
  useEffect(() => {
    if (data) byVault.value = { ...byVault.peek(), [vault]: data.reminders };
  }, [data]);
  return null;
}

function watchClock() {
  const tick = () => (minute.value = Math.floor(Date.now() / 60_000));
  const reread = () => (fates.value = stored());
  tick();
  const timer = setInterval(tick, TICK);
  addEventListener("storage", reread);
  return () => {
    clearInterval(timer);
    removeEventListener("storage", reread);
  };
}

/** Shows each timed task from when it is due until it is done or dismissed. */
export function Reminders() {
  useEffect(watchClock, []);
  if (!minute.value || !isOn("reminders")) return null;
  const due = vaults.value
    .flatMap(({ id }) => byVault.value[id] ?? [])
    .filter(({ at, key }) => at <= minute.value * 60 && fates.value[key]?.fate !== "dismissed")
    .sort((a, b) => b.at - a.at);
  const askPermission = async () => (permission.value = await Notification.requestPermission());
  return (
    <div class="reminders" role="log" aria-label="Reminders">
      {vaults.value.map(({ id }) => (
        <Follow key={id} vault={id} />
      ))}
      {due.slice(0, MOST_SHOWN).map((reminder) => (
        <DueTask key={reminder.key} reminder={reminder} />
      ))}
      {due.length > MOST_SHOWN && (
        <Button small onClick={() => due.forEach((one) => record(one, "dismissed"))}>
          Dismiss all {due.length}
        </Button>
      )}
      {due.length > 0 && permission.value === "default" && (
        <Button small onClick={() => void askPermission()}>
          Also notify me outside this window
        </Button>
      )}
    </div>
  );
}
