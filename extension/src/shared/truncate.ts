// Shortens text from a page before it is sent to the host.

const LONGEST_KEY = 300;

/** At most `limit` characters and `…`. The last word goes too: half of a key would not be recognised and masked. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  let end = limit;
  while (end > Math.max(limit - LONGEST_KEY, 0) && /[\w.+/=%-]/.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end).toWellFormed()}…`;
}
