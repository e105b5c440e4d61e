/** A form that reports its values when its button "Send" submits it. */
export const form = (fields) =>
  `<form onsubmit="event.preventDefault();hit([...new FormData(this)].map((entry) => entry[1]))">${fields}<button>Send</button></form>`;

/** The `fields` of fill_form, from `{ name: value }`. */
export const fieldsOf = (values) =>
  Object.entries(values).map(([name, value]) => ({
    target: `text=${name}`,
    [Array.isArray(value) ? "values" : "value"]: value,
  }));
