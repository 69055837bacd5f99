//! An empty folder to run the command in.

use std::path::PathBuf;
use std::process::Command;

pub struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_geodesica"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("LC_ALL", "C");
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Run {
        let output = self.command(arguments).output().unwrap();
        let run = Run {
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        };
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", run.err);
        run
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Run {
        self.run(arguments, 0)
    }

    /// Returns the message.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32) -> String {
        let run = self.run(arguments, status);
        assert_eq!(run.out, "");
        run.err
    }
}

/// 40 points along an arc, with IDs and a text column.
pub fn arc_csv() -> String {
    let row = |i: i32| {
        let (y, x) = (4.5 * (f64::from(i) / 39.0).powf(1.2)).sin_cos();
        format!("{i:03},{x},{y},{}\n", if i < 20 { "early" } else { "late" })
    };
    "id,x,y,half\n".to_owned() + &(0..40).map(row).collect::<String>()
}
