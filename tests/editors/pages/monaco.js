import { fixture } from "../fixture.js";
import { createMonaco } from "../monaco.js";

fixture((element) => createMonaco(element, "monaco-editor"));
