//! A site that is accepted matches its own address, reads back the same, and matches nothing on another host.
#![cfg_attr(fuzzing, no_main)]

use tabrein_settings::SiteGlob;
use url::Url;

tabrein_fuzz::fuzz_target!(|input: &str| {
    let (text, other) = input.split_once('\n').unwrap_or((input, ""));
    let Ok(glob) = text.parse::<SiteGlob>() else { return };
    assert_eq!(glob.to_string().parse().as_ref(), Ok(&glob));
    // A port may have a sign here, and not in a URL.
    let own = Url::parse(&format!("http://{}/", text.trim().trim_start_matches("*.").replace(":+", ":")))
        .expect("it is an address");
    assert!(glob.matches(&own));

    let Some(other) = Url::parse(&format!("https://{other}")).ok().filter(|other| glob.matches(other)) else { return };
    let [own, other] = [own, other].map(|url| format!(".{}", url.host_str().unwrap().trim_end_matches('.')));
    assert!(own == other || (text.trim().starts_with("*.") && other.ends_with(&own)));
});
