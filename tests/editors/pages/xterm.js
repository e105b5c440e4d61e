import { Terminal } from "@xterm/xterm";
import { fixture, NAME } from "../fixture.js";
import "@xterm/xterm/css/xterm.css";

const PROMPT = "$ ";
// biome-ignore lint/suspicious/noControlCharactersInRegex: arrows and the like arrive as escape sequences.
const ESCAPE_SEQUENCE = /\x1b(\[[0-?]*[ -/]*[@-~]|O.)/g;

fixture((element) => {
  Terminal.strings.promptLabel = NAME;
  const terminal = new Terminal();
  terminal.open(element);
  let commands = [];
  let input = [];

  terminal.onData((data) => {
    for (const char of data.replace(ESCAPE_SEQUENCE, "")) {
      if (char === "\r" || char === "\n") {
        commands.push(input.splice(0).join(""));
        terminal.write(`\r\n${PROMPT}`);
      } else if (char === "\x7f" || char === "\b") {
        if (input.pop()) terminal.write("\b \b");
      } else if (char >= " " || char === "\t") {
        input.push(char);
        terminal.write(char);
      }
    }
  });
  return {
    terminal,
    model: () => ({ commands, input: input.join("") }),
    load(text) {
      commands = [];
      input = [];
      const scrollback = text.replace(/(?<=[^\n])$/, "\n").replaceAll("\n", "\r\n");
      // The reset is in the stream, so that it comes after any echo still to be drawn.
      return new Promise((resolve) => terminal.write(`\x1bc${scrollback}${PROMPT}`, resolve));
    },
  };
});
