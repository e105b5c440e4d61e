import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Picker from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import IMask from "imask";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const FRUIT = ["Apple", "Apricot", "Banana", "Blood orange", "Cherry"].map((label) => ({ label, value: label }));
const FLOATING = { background: "white", border: "1px solid", padding: 8 };

/** Reports React's own state, and never what the DOM holds. */
function App() {
  const [state, setState] = useState({ name: "old", code: "", story: "", day: "", size: "S", level: "0", news: false });
  const set = (key, value) => setState((before) => ({ ...before, [key]: value }));
  const bound = (key, change = (value) => value) => ({
    value: state[key],
    onChange: (event) => set(key, change(event.target.value)),
  });
  const phone = useRef();
  useEffect(() => {
    const mask = IMask(phone.current, { mask: "+{1} (000) 000-0000" });
    mask.on("accept", () => setState((before) => ({ ...before, phone: mask.unmaskedValue })));
  }, []);
  return (
    <main>
      <label>
        Name <input {...bound("name")} />
      </label>
      <label>
        Code <input {...bound("code", (value) => value.toUpperCase())} />
      </label>
      <label>
        Story <textarea {...bound("story")} />
      </label>
      <label>
        Day <input type="date" {...bound("day")} />
      </label>
      <label>
        Level <input type="range" {...bound("level")} />
      </label>
      <label>
        Size{" "}
        <select {...bound("size")}>
          <option>S</option>
          <option>L</option>
        </select>
      </label>
      <label>
        <input type="checkbox" checked={state.news} onChange={(event) => set("news", event.target.checked)} /> News
      </label>
      <label>
        Phone <input ref={phone} />
      </label>
      <Select aria-label="Fruit" options={FRUIT} onChange={(option) => set("fruit", option.value)} />
      <Select
        aria-label="Basket"
        options={FRUIT}
        isMulti
        onChange={(options) =>
          set(
            "basket",
            options.map((option) => option.value),
          )
        }
      />
      <Select
        aria-label="Snack"
        options={FRUIT}
        isSearchable={false}
        onChange={(option) => set("snack", option.value)}
      />
      <Picker.Root onValueChange={(value) => set("plan", value)}>
        <Picker.Trigger aria-label="Plan">
          <Picker.Value placeholder="Pick a plan" />
        </Picker.Trigger>
        <Picker.Portal>
          <Picker.Content style={FLOATING}>
            <Picker.Viewport>
              {["Free", "Pro"].map((plan) => (
                <Picker.Item key={plan} value={plan}>
                  <Picker.ItemText>{plan}</Picker.ItemText>
                </Picker.Item>
              ))}
            </Picker.Viewport>
          </Picker.Content>
        </Picker.Portal>
      </Picker.Root>
      <Slider.Root
        step={5}
        defaultValue={[20]}
        onValueChange={([value]) => set("volume", value)}
        style={{ display: "flex", position: "relative", height: 20 }}
      >
        <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
        <Slider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "navy" }} />
      </Slider.Root>
      <Menu.Root>
        <Menu.Trigger>Actions</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={FLOATING}>
            <Menu.Item>Copy</Menu.Item>
            <Menu.Sub>
              <Menu.SubTrigger>Move to</Menu.SubTrigger>
              <Menu.SubContent style={FLOATING}>
                <Menu.Item onSelect={() => set("moved", "Archive")}>Archive</Menu.Item>
              </Menu.SubContent>
            </Menu.Sub>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Dialog.Root>
        <Dialog.Trigger>Rename</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0006" }} />
          <Dialog.Content style={{ ...FLOATING, position: "fixed", inset: "30%" }}>
            <Dialog.Title>New name</Dialog.Title>
            <Dialog.Description>Everyone will see it.</Dialog.Description>
            <label>
              Name <input {...bound("name")} />
            </label>
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <button type="button" onClick={() => window.hit(state)}>
        Report
      </button>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
