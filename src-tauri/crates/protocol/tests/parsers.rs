//! What holds of targets, keys and tools' arguments, whatever an agent writes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value};
use tabrein_protocol::script::Point;
use tabrein_protocol::{CATALOGUE, Chord, Code, Ref, Request, Target};

/// A value of about the schema's shape, with the slips that models make, and now and then one of any other.
fn resembling(schema: &Value) -> BoxedStrategy<Value> {
    let number = || prop_oneof![(-2..300).prop_map(Value::from), (-1.0..9.0).prop_map(Value::from)];
    let fitting = match (schema["type"].as_str(), schema["enum"].as_array()) {
        (_, Some(choices)) => prop::sample::select(choices.clone()).boxed(),
        (Some("boolean"), _) => any::<bool>().prop_map(Value::from).boxed(),
        (Some("integer" | "number"), _) => number().boxed(),
        (Some("array"), _) => prop::collection::vec(resembling(&schema["items"]), 0..3).prop_map(Value::from).boxed(),
        (Some("object"), _) => {
            let members = schema["properties"].as_object().into_iter().flatten().map(|(name, member)| {
                let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
                (Just(name.clone()), prop::option::weighted(if is_required { 0.95 } else { 0.3 }, resembling(member)))
            });
            let given = |(name, value): (String, Option<Value>)| Some((name, value?));
            let members: Vec<_> = members.collect();
            members.prop_map(move |all| all.into_iter().filter_map(given).collect::<Map<_, _>>().into()).boxed()
        }
        _ => "e[0-9]|text=é|Enter|\\PC{0,3}".prop_map(Value::from).boxed(),
    };
    let quoted = fitting.clone().prop_map(|value| value.to_string().into());
    prop_oneof![20 => fitting, 2 => quoted, 1 => number(), 1 => Just(Value::Null)].boxed()
}

fn calls() -> impl Strategy<Value = (&'static str, Value)> {
    prop::strategy::Union::new(CATALOGUE.iter().map(|tool| (Just(tool.name), resembling(&tool.schema))))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_form_of_target_reads_back(number: u64, name in "\\S(.{0,8}\\S)?", x in 0.0..1e6, y in 0.0..1e6, gap in " {0,2}") {
        prop_assert_eq!(format!("{gap}{}{gap}", Ref(number)).parse(), Ok(Target::Ref(Ref(number))));
        prop_assert_eq!(format!("text={gap}{name}{gap}").parse(), Ok(Target::Text(name)));
        prop_assert_eq!(format!("at={x},{gap}{y}").parse(), Ok(Target::At(Point { x, y })));
    }

    #[test]
    fn a_point_is_two_numbers_that_a_screen_could_have(list in "((-|\\+)?([0-9]{1,3}|inf|NaN|1e999|\\.5)?,? ?){1,3}") {
        if let Ok(Target::At(Point { x, y })) = format!("at={list}").parse() {
            prop_assert!([x, y].iter().all(|number| number.is_finite() && *number >= 0.0));
            prop_assert_eq!(list.matches(',').count(), 1);
        }
    }

    /// The user approves a chord by its written form.
    #[test]
    fn a_chord_is_shown_as_the_keys_that_it_presses(
        text in "((Control|ctrl|Shift|alt|cmd|mod)\\+){0,3}([ -~é😀\u{a0}]|enter|Tab|esc|space|plus|F2|Shift|up)",
    ) {
        let chord: Chord = text.parse().unwrap();
        prop_assert_eq!(chord.to_string().parse(), Ok(chord));
    }

    /// The client checks a call, and the host checks what the client made of it.
    #[test]
    fn arguments_are_a_bad_request_or_take_a_form_that_reads_the_same_again((tool, args) in calls()) {
        match Request::parse(tool, args) {
            Err(error) => prop_assert!(error.code == Code::BadRequest && error.message.contains(tool), "{error:?}"),
            Ok(request) => {
                let again = Request::parse(tool, request.args.clone()).unwrap();
                prop_assert_eq!((again.args.to_string(), again.tab), (request.args.to_string(), request.tab));
            }
        }
    }
}
