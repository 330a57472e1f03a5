// What word processors, chats and web pages slip into text. YAML takes all of it for part of a value.

const toKeepIt = "or put the value in straight quotes if it is meant.";
const unseenCharacter = /[\p{Cf}\u00a0\u2000-\u200a\u202f\u3000]/gu;

/** Emoji and some scripts need these between two characters. */
const joiners = "\u200c\u200d";

/** For text that stands without quotes. Prose may hold an unseen character between its ends; a name may not. */
export function pastedTextFault(text: string, isProse: boolean): string | undefined {
  const quote = /^[“”„‟‘’‚‛«»‹›＂]/.exec(text)?.[0] ?? (/^[^“„]*”$/.test(text) ? "”" : undefined);
  if (quote)
    return `has the curly quote ${quote}, which would be part of the value. Remove the quotes, or type straight ones (").`;
  const bullet = /^([–—•−])\s/.exec(text)?.[1];
  if (bullet) return `starts with ${bullet}, which does not make a list. Type a plain hyphen (-), ${toKeepIt}`;
  const unseen = [...text.matchAll(unseenCharacter)].find(
    ({ 0: found, index }) => index === 0 || index === text.length - 1 || !(isProse || joiners.includes(found)),
  );
  if (!unseen) return undefined;
  const code = unseen[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  const what = code === "00A0" ? "a no-break space" : "an unseen character";
  return `has ${what} (U+${code}) at position ${unseen.index + 1}, as in text from a web page. Type the value again, ${toKeepIt}`;
}
