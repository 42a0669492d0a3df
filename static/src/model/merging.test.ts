import { expect, test } from "vitest";
import { reverted } from "./merging";

const items = (text) => text.split(" ").map(([id, ...words]) => ({ id, words: words.join("") }));

test.each([
  ["a removal", "a b c", "a c", "a c d", "a b c d"],
  ["an addition", "a", "a b", "a b c", "a c"],
  ["an addition that was captioned since", "a", "a b", "a b!", "a b!"],
  ["a move", "a b", "b a", "b! a", "a b!"],
  ["a caption", "a b", "a! b", "a!", "a"],
])("undoing %s keeps another tab's changes", (_, before, after, present, wanted) => {
  expect(reverted(items(before), items(after), items(present))).toEqual(items(wanted));
});
