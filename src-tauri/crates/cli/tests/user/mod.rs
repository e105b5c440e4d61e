use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// A user with nothing on the `PATH`, so that this computer's browsers are not found, who reads English.
pub struct User {
    home: tempfile::TempDir,
    pub variables: Vec<(&'static str, &'static str)>,
}

impl User {
    pub fn new() -> User {
        User { home: tempfile::Builder::new().prefix("Zoë's home ").tempdir().unwrap(), variables: Vec::new() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    /// Runs a command that must exit with `code`, and returns its stdout and stderr.
    pub fn exits(&self, code: i32, args: &[&str]) -> (String, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_tabrein"))
            .args(args)
            .current_dir(self.home.path())
            .env_clear()
            .env("HOME", self.home.path())
            .env("LANG", "en_US.UTF-8")
            .env("PATH", self.path("no programs"))
            .envs(self.variables.iter().copied())
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "tabrein {args:?}\n{stdout}\n{stderr}");
        (stdout.trim().to_owned(), stderr)
    }

    pub fn runs(&self, args: &[&str]) -> String {
        self.exits(0, args).0
    }

    pub fn is_refused(&self, args: &[&str], cause: &str) {
        let (_, stderr) = self.exits(1, args);
        assert!(stderr.contains(cause), "wanted {cause}: {stderr}");
    }
}
