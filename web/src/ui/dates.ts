// Calendar days, written YYYY-MM-DD. They are reckoned in UTC, where no clock changes.

const parsed = (day: string) => new Date(`${day}T00:00Z`);
const written = (date: Date) => date.toISOString().slice(0, 10);

export const today = () => new Date().toLocaleDateString("sv");
export const monthOf = (day: string) => day.slice(0, 7);
/** Days since Monday. */
export const weekday = (day: string) => (parsed(day).getUTCDay() + 6) % 7;
export const addDays = (day: string, days: number) =>
  written(new Date(parsed(day).getTime() + days * 86_400_000));

/** The same day of that month, or its last. */
export function addMonths(day: string, months: number): string {
  const date = parsed(day);
  const wanted = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(wanted, date.getUTCDate()));
  return written(date);
}

/** In the user's language. What is not a whole day stays as it is. */
export function dayText(day: string, how: Intl.DateTimeFormatOptions = { dateStyle: "medium" }) {
  const date = parsed(day.slice(0, 10));
  if (day.length < 10 || isNaN(date.getTime())) return day;
  return date.toLocaleDateString([], { ...how, timeZone: "UTC" });
}
