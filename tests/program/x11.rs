//! The real window, driven by xdotool. Run these under `xvfb-run`, one at a time.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use tempfile::TempDir;

use crate::{MODEL, PROGRAM, printed};

struct Window {
    process: Child,
    id: String,
}

fn xdotool(arguments: &[&str]) -> String {
    printed(&Command::new("xdotool").args(arguments).output().expect("xdotool is installed")).trim().to_owned()
}

#[track_caller]
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        sleep(Duration::from_millis(50));
    }
}

impl Window {
    /// On `draft.txt` in `home`. `prelude` is shell code that runs first.
    fn open(home: &Path, model: &str, prelude: &str) -> Self {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("{prelude} exec \"$0\" \"$@\""), PROGRAM, "--model", model])
            .arg(home.join("draft.txt"));
        let process = command
            .env("XDG_DATA_HOME", home)
            .env("XDG_CONFIG_HOME", home)
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap();
        let mut window = Self { process, id: String::new() };
        wait_until(|| {
            let found =
                Command::new("xdotool").args(["search", "--onlyvisible", "--name", "^draft.txt"]).output().unwrap();
            window.id = String::from_utf8_lossy(&found.stdout).trim().to_owned();
            !window.id.is_empty()
        });
        xdotool(&["windowfocus", "--sync", &window.id]);
        window
    }

    fn click(&self, x: u32, y: u32) {
        xdotool(&["mousemove", "--window", &self.id, &x.to_string(), &y.to_string(), "click", "1"]);
    }

    fn is_modified(&self) -> bool {
        xdotool(&["getwindowname", &self.id]).starts_with('•')
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn home_with(text: &str) -> (TempDir, impl Fn() -> String + use<>) {
    let home = TempDir::new().unwrap();
    let path = home.path().join("draft.txt");
    fs::write(&path, text).unwrap();
    (home, move || fs::read_to_string(&path).unwrap())
}

#[test]
#[ignore = "needs an X server and xdotool"]
fn click_replace_and_save() {
    let (home, on_disk) = home_with("Nora purchased two lamps for the hall.\r\n");
    let window = Window::open(home.path(), &MODEL, "");
    window.click(175, 84);
    // A click where the first row will be does nothing until the list is there.
    wait_until(|| {
        window.click(860, 178);
        sleep(Duration::from_millis(300));
        window.is_modified()
    });
    xdotool(&["key", "ctrl+s"]);
    wait_until(|| !window.is_modified());
    assert_eq!(on_disk(), "Nora bought two lamps for the hall.\r\n");
}

#[test]
#[ignore = "needs an X server and xdotool"]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    // The limit is between one and two megabytes, by the shell's size of block.
    let text = format!("{}\n", "x".repeat(60)).repeat(36_000);
    let (home, on_disk) = home_with(&text);
    let window = Window::open(home.path(), "/no/model", "trap '' XFSZ; ulimit -f 2048;");
    xdotool(&["key", "a", "ctrl+s", "ctrl+z"]);
    xdotool(&["key", "b"]);
    wait_until(|| window.is_modified());
    sleep(Duration::from_secs(3));
    assert!(window.is_modified() && on_disk() == text);
}

#[test]
#[ignore = "needs an X server and xdotool, and takes five minutes"]
fn a_kill_at_any_moment_damages_nothing_and_costs_under_two_seconds() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(100);
    let original = "The ferry was late again.\n".repeat(400);
    for round in 0..100 {
        let (home, on_disk) = home_with(&original);
        let window = Window::open(home.path(), "/no/model", "");
        // In half of the rounds nothing is saved near the end, so the recovery copy has to hold the text.
        let (lifetime, saving_share) =
            if round % 2 == 0 { (random.random_range(0.1..1.2), 0.5) } else { (random.random_range(2.1..3.0), 0.0) };
        let (start, mut typed, mut is_due) = (Instant::now(), String::new(), 0);
        while start.elapsed().as_secs_f64() < lifetime {
            let word = format!("{} ", random.random_range(0..1000));
            xdotool(&["type", "--delay", "5", &word]);
            typed += &word;
            is_due = if start.elapsed().as_secs_f64() < lifetime - 2.0 { typed.len() } else { is_due };
            if random.random_bool(saving_share) {
                xdotool(&["key", "ctrl+s"]);
            }
            sleep(Duration::from_millis(random.random_range(0..60)));
        }
        drop(window);

        let copies =
            fs::read_dir(home.path().join("motjuste/recovery")).into_iter().flatten().map(|file| file.unwrap().path());
        let copies = copies.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let copies = copies.map(|path| {
            serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap()).unwrap()["text"]
                .as_str()
                .unwrap()
                .to_owned()
        });
        let kept = copies.chain([on_disk()]).map(|text| {
            let new = text.strip_suffix(&original).filter(|new| typed.starts_with(new));
            new.unwrap_or_else(|| panic!("round {round} left a text that was never typed")).len()
        });
        assert!(kept.max().unwrap() >= is_due, "round {round} lost text");
    }
}
