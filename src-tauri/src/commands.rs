//! The window's commands, declared once for Tauri and for TypeScript.

use tabrein_protocol::Verdict;
use tauri::ipc::Invoke;
use tauri::{AppHandle, Wry};

use crate::actions::setup::{self, Installed};
use crate::actions::test_call::{self, TestCall};
use crate::actions::{self, settings, store};
use crate::snapshot::{Choice, Limit, List, Switch};

macro_rules! commands {
    ($($name:ident($($arg:ident: $type:ty),*) -> $output:ty = $action:path;)*) => {
        $(
            #[tauri::command]
            async fn $name(app: AppHandle, $($arg: $type),*) -> Result<$output, String> {
                $action(app, $($arg),*).await.map_err(|error| error.to_string())
            }
        )*

        pub fn handler() -> impl Fn(Invoke<Wry>) -> bool + Send + Sync + 'static {
            tauri::generate_handler![$($name),*]
        }

        #[cfg(test)]
        fn declare(types: &mut tests::Declarations) {
            $(
                let args = [$(format!(" {}: {};", stringify!($arg), types.name::<$type>())),*];
                types.command::<$output>(stringify!($name), &args);
            )*
        }
    };
}

commands! {
    refresh() -> () = actions::refresh;
    dismiss_failure() -> () = actions::dismiss_failure;
    quit() -> () = actions::quit;
    set_switch(key: Switch, on: bool) -> () = settings::set_switch;
    set_start_at_login(on: bool) -> () = settings::set_start_at_login;
    add_pattern(pattern: String) -> () = settings::add_pattern;
    remove_pattern(pattern: String) -> () = settings::remove_pattern;
    preview(text: String) -> String = settings::preview;
    choose(key: Choice, value: String) -> () = settings::choose;
    deny_all() -> () = settings::deny_all;
    set_limit(key: Limit, value: String) -> () = settings::set_limit;
    set_listed(list: List, entry: String, listed: bool) -> () = settings::set_listed;
    answer(id: String, verdict: Verdict, text: Option<String>) -> () = store::answer;
    show_tab(id: String) -> () = store::show_tab;
    revoke(key: String) -> () = store::revoke;
    add_secret(name: String, sites: String, value: String) -> () = store::add_secret;
    remove_secret(name: String) -> () = store::remove_secret;
    install(narrow: Option<bool>) -> Installed = setup::install;
    uninstall(purge: bool) -> () = setup::uninstall;
    open_browser(name: String) -> () = setup::open_browser;
    repair() -> () = setup::repair;
    snippet(client: Option<String>) -> String = setup::snippet;
    set_connected(client: String, connected: bool) -> () = setup::set_connected;
    run_test_call() -> TestCall = test_call::run;
    copy(text: String) -> () = actions::copy;
    copy_diagnostics() -> () = actions::copy_diagnostics;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::path::Path;
    use std::{env, fs};

    use ts_rs::{TS, TypeVisitor};

    #[derive(Default)]
    pub struct Declarations {
        types: BTreeMap<String, String>,
        commands: String,
    }

    impl Declarations {
        pub fn name<T: TS + 'static>(&mut self) -> String {
            self.visit::<T>();
            T::name()
        }

        pub fn command<Output: TS + 'static>(&mut self, name: &str, args: &[String]) {
            let result = self.name::<Output>();
            self.commands += &format!("  {name}: {{ args: {{{} }}; result: {result} }};\n", args.concat());
        }
    }

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            if T::output_path().is_none() || self.types.insert(T::ident(), T::decl()).is_none() {
                T::visit_generics(self);
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_windows_types_are_current() {
        let mut all = Declarations::default();
        all.visit::<crate::snapshot::Snapshot>();
        super::declare(&mut all);
        let mut source =
            "// Generated from the app's crate. To refresh: UPDATE=1 cargo test -p tabrein-app\n".to_owned();
        for declaration in all.types.values() {
            source += &format!("\nexport {}\n", declaration.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
        }
        source += &format!("\nexport type Commands = {{\n{}}};\n", all.commands);

        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui/src/app.gen.ts");
        if env::var_os("UPDATE").is_some() {
            fs::write(&file, &source).unwrap();
        }
        let current = fs::read_to_string(file).unwrap().replace("\r\n", "\n") == source;
        assert!(current, "ui/src/app.gen.ts is stale. Run: UPDATE=1 cargo test -p tabrein-app");
    }
}
