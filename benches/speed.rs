//! Prints the figures of `docs/performance.md`.
//!
//!     cargo bench -- CLICKS.jsonl [clicks] [lengths] [window] [batches]
//!
//! The file holds requests for `motjuste suggest --batch`. With no part named, all but `batches` run.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use eframe::egui::{self, Event, Key, Modifiers};
use itertools::Itertools;
use motjuste::app::{App, Launch};
use motjuste::process;
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: process::Allocator = process::Allocator;

fn main() {
    // SAFETY: no other thread has started.
    unsafe { process::prepare() };
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench").collect_vec();
    let Some((path, parts)) = arguments.split_first() else {
        return println!("Give a file of requests: cargo bench -- CLICKS.jsonl");
    };
    let requests: Vec<Value> =
        std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let sentences = requests.iter().map(|request| request["text"].as_str().unwrap()).collect_vec();
    let wants = |part: &str| parts.iter().contains(&part.to_owned()) || parts.is_empty() && part != "batches";
    if wants("clicks") {
        clicks(&requests);
    }
    if wants("lengths") {
        lengths(&sentences);
    }
    if wants("window") {
        window(&sentences);
    }
    if wants("batches") {
        batches(&sentences);
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    1000.0 * start.elapsed().as_secs_f64()
}

fn median(times: impl IntoIterator<Item = f64>) -> f64 {
    let times = times.into_iter().sorted_by(f64::total_cmp).collect_vec();
    (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2.0
}

/// `motjuste suggest --batch -`, asked one line at a time.
struct Program(Child, Lines<BufReader<ChildStdout>>);

impl Program {
    fn start(method: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motjuste"));
        let mut child = command
            .args(["suggest", "--batch", "-", "--method", method])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, answers)
    }

    fn warm(method: &str) -> Self {
        let mut program = Self::start(method);
        program.ask(&about("A warm day.", 2));
        program
    }

    fn ask(&mut self, request: &Value) -> f64 {
        let line = format!("{request}\n");
        milliseconds(|| {
            self.0.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
            assert!(self.1.next().unwrap().unwrap().contains("substitutes"));
        })
    }

    /// `VmHWM` is the peak, and `VmRSS` the present size. Only Linux tells.
    fn megabytes(&self, measure: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap_or_default();
        let kibibytes = status.split(measure).nth(1).and_then(|rest| rest.split_whitespace().nth(1)?.parse().ok());
        kibibytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

fn about(text: &str, caret: usize) -> Value {
    json!({"text": text, "start": caret, "end": caret})
}

/// Where each plain word of four letters or more starts, the longest first.
fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let words =
        text.split([' ', ',', '.']).filter(|word| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase()));
    words.sorted_by_key(|word| usize::MAX - word.len()).map(|word| word.as_ptr().addr() - text.as_ptr().addr())
}

fn clicks(requests: &[Value]) {
    let mut writer = Program::warm("writer");
    let pairs = requests.iter().map(|request| {
        let text = request["text"].as_str().unwrap();
        let other = word_starts(text).find(|&start| request["start"] != start).map(|start| about(text, start));
        (writer.ask(request), other.map(|other| writer.ask(&other)))
    });
    let (fresh, again): (Vec<_>, Vec<_>) = pairs.unzip();
    println!("writer, a new sentence: {:.1} ms", median(fresh));
    println!("writer, another word of it: {:.1} ms", median(again.into_iter().flatten()));
    let mut paper = Program::warm("paper");
    println!("paper: {:.1} ms", median(requests.iter().map(|request| paper.ask(request))));
    println!("peak memory: writer {:.0} MB, paper {:.0} MB", writer.megabytes("VmHWM"), paper.megabytes("VmHWM"));
    let launch = |request| {
        let (start, mut program) = (Instant::now(), Program::start("writer"));
        program.ask(request);
        1000.0 * start.elapsed().as_secs_f64()
    };
    println!("launch to first answer: {:.0} ms", median(requests.iter().take(5).map(launch)));
}

/// Common lower-case words, each of them one token.
fn plain_words<'a>(sentences: &[&'a str]) -> Vec<&'a str> {
    sentences
        .iter()
        .flat_map(|text| text.split(' '))
        .filter(|word| (1..7).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase()))
        .collect()
}

fn lengths(sentences: &[&str]) {
    let (words, mut writer, mut paper) = (plain_words(sentences), Program::warm("writer"), Program::warm("paper"));
    for tokens in [10, 30, 100, 500] {
        let request = |round: usize| {
            let text = words.iter().cycle().skip(37 * round).take(tokens - 2).join(" ");
            about(&text, word_starts(&text).min_by_key(|start| start.abs_diff(text.len() / 2)).unwrap_or(0))
        };
        let (by_writer, by_paper) = (median((0..9).map(|round| writer.ask(&request(round)))), paper.ask(&request(0)));
        println!("{tokens} tokens: writer {by_writer:.0} ms, paper {by_paper:.0} ms");
    }
    println!(
        "peak memory at those lengths: writer {:.0} MB, paper {:.0} MB",
        writer.megabytes("VmHWM"),
        paper.megabytes("VmHWM")
    );
}

/// Each request is about a sentence of five words that no earlier one had.
fn batches(sentences: &[&str]) {
    let (words, mut program, mut total) = (plain_words(sentences), Program::warm("writer"), 0.0);
    for count in 1..=10_000 {
        let text = (0..5).map(|place| words[(count + place * (1 + count / words.len())) % words.len()]).join(" ");
        total += program.ask(&about(&text, word_starts(&text).next().unwrap_or(0)));
        if count == 1_000 || count == 10_000 {
            println!("{count} requests: {:.1} s, {:.0} MB", total / 1000.0, program.megabytes("VmRSS"));
        }
    }
}

/// Runs frames with no screen, up to the triangles that a GPU would get.
struct Screen(egui::Context, Instant);

impl Screen {
    fn frame(&self, events: Vec<Event>, draw: impl FnMut(&mut egui::Ui)) -> f64 {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1180.0, 780.0)));
        let input =
            egui::RawInput { events, screen_rect, time: Some(self.1.elapsed().as_secs_f64()), ..Default::default() };
        milliseconds(|| {
            let mut output = self.0.run_ui(input, draw);
            output.textures_delta.clear();
            self.0.tessellate(output.shapes, output.pixels_per_point);
        })
    }
}

fn press(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

fn window(sentences: &[&str]) {
    for words in [1_000, 10_000, 100_000] {
        let paragraph = |(sentences, number): (&[&str], usize)| format!("Part {number}. {}\n\n", sentences.join(" "));
        let count = words * sentences.len() / 4 / sentences.join(" ").split(' ').count();
        let mut text = sentences.chunks(4).cycle().zip(1..=count).map(paragraph).join("").trim_end().to_owned();
        let home = tempfile::TempDir::new().unwrap();
        std::fs::write(home.path().join("novel.md"), &text).unwrap();
        let [ours, bare] = [(); 2].map(|()| Screen(egui::Context::default(), Instant::now()));
        let mut app = App::new(&ours.0, Launch::apart(home.path().join("novel.md")).unwrap());
        let mut frame = |events| (ours.frame(events, |ui| app.frame(ui)), app.last_click());
        let pause = |milliseconds| std::thread::sleep(Duration::from_millis(milliseconds));
        for events in [
            vec![],
            vec![],
            press(Modifiers::COMMAND, Key::E),
            press(Modifiers::COMMAND, Key::A),
            press(Modifiers::NONE, Key::ArrowRight),
        ] {
            frame(events);
            pause(500);
        }

        // Each click is in another sentence. In the second half the caret rests there first.
        let (mut clicks, mut ready, mut rested) = (Vec::new(), 0, 0);
        for round in 0..20 {
            let mut jump = (0..25).flat_map(|_| press(Modifiers::ALT, Key::ArrowLeft)).collect_vec();
            if round >= 10 {
                frame(std::mem::take(&mut jump));
                pause(150);
            }
            let before = frame([jump, press(Modifiers::COMMAND, Key::J)].concat()).1;
            let mut after = frame(vec![]).1;
            ready += usize::from(round >= 10 && after != before);
            for _ in 0..40 {
                if after == before {
                    pause(20);
                    after = frame(vec![]).1;
                }
            }
            // A jump may end on a number, which gets no list.
            rested += usize::from(round >= 10 && after != before);
            clicks.extend(after.filter(|_| round < 10 && after != before).map(|time| 1000.0 * time.as_secs_f64()));
            frame(press(Modifiers::NONE, Key::Escape));
            frame(vec![]);
        }

        // The bare editor has our typeface and column.
        motjuste::app::install_theme(&bare.0);
        let mut bare_editor = |ui: &mut egui::Ui| {
            let font = egui::FontId::new(19.0, egui::FontFamily::Name("serif".into()));
            egui::ScrollArea::vertical().show(ui, |ui| {
                ui.add(egui::TextEdit::multiline(&mut text).font(font).desired_width(646.0)).request_focus()
            });
        };
        let keystrokes = "a few more words to end the tale "
            .repeat(4)
            .chars()
            .map(|letter| vec![Event::Text(letter.into())])
            .collect_vec();
        let times =
            keystrokes.into_iter().map(|events| (frame(events.clone()).0, bare.frame(events, &mut bare_editor)));
        let (our_times, bare_times): (Vec<_>, Vec<_>) = times.skip(30).unzip();
        let (our_time, bare_time) = (median(our_times), median(bare_times));
        print!("{words} words: keystroke {our_time:.2} ms, {:.2} times a bare TextEdit; ", our_time / bare_time);
        println!("click {:.0} ms; after a rest, {ready} of {rested} lists in the next frame", median(clicks));
    }
}
