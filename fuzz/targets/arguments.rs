//! A tool's arguments are refused as a bad request, or brought into a form that the host reads in the same way.
#![cfg_attr(fuzzing, no_main)]

use serde_json::{Map, Value};
use tabrein_protocol::{CATALOGUE, Code, Request};

// The first byte picks the tool. Each line then gives the next of its arguments, as JSON or else as a string.
tabrein_fuzz::fuzz_target!(|input: &[u8]| {
    let Some((&tool, rest)) = input.split_first() else { return };
    let (tool, rest) = (&CATALOGUE[usize::from(tool) % CATALOGUE.len()], String::from_utf8_lossy(rest));
    let names = tool.schema["properties"].as_object().unwrap().keys().cloned().chain(["unknown".to_owned()]);
    let given = names.zip(rest.lines()).filter(|(_, line)| !line.is_empty());
    let args: Map<_, _> =
        given.map(|(name, line)| (name, serde_json::from_str(line).unwrap_or(Value::from(line)))).collect();
    match Request::parse(tool.name, args.into()) {
        Err(error) => assert_eq!(error.code, Code::BadRequest),
        Ok(request) => {
            let again = Request::parse(tool.name, request.args.clone()).expect("the host accepts what the client did");
            assert_eq!((again.args, again.tab), (request.args, request.tab));
        }
    }
});
