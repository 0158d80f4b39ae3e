use eframe::egui::{ViewportEvent, ViewportId};

use super::*;

fn close(window: &mut Window) {
    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.settle();
}

#[test]
fn closing_with_unsaved_changes_asks() {
    let mut window = Window::editing("b");
    window.write("a");
    close(&mut window);
    window.harness.check_accessibility();
    window.click("Cancel");
    assert_eq!((window.text(), window.on_disk().as_str()), ("ab", "b"));
    close(&mut window);
    window.click("Save");
    assert_eq!(window.on_disk(), "ab");
}

#[test]
fn unsaved_text_comes_back_unless_it_was_given_up() {
    let mut window = Window::editing("b");
    window.command(Key::N);
    window.write("never saved");
    let mut window = window.restart();
    window.click("Not now");
    let mut window = window.restart();
    window.click("Restore");
    assert_eq!((window.text(), window.app().title.as_str()), ("never saved", "• Untitled — Motjuste"));
    window.command(Key::Q);
    window.click("Don't save");
    assert!(!window.restart().shows("Restore"));
}

#[test]
fn a_change_by_another_program_reloads_or_asks() {
    let mut window = Window::editing("first");
    fs::write(window.path("draft.txt"), "second").unwrap();
    window.wait_until(|window| window.text() == "second");
    window.write("my ");
    fs::write(window.path("draft.txt"), "third").unwrap();
    window.wait_until(|window| window.shows("Another program changed"));
    window.click("Keep mine");
    window.command(Key::S);
    assert_eq!(window.on_disk(), "my second");
}

#[test]
fn a_read_only_file_offers_save_as_and_a_failure_stays_on_screen() {
    let mut window = Window::editing("b");
    let mut permissions = fs::metadata(window.path("draft.txt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(window.path("draft.txt"), permissions).unwrap();
    window.write("a");
    window.command(Key::S);
    window.click("Save As…");
    window.give_path("nowhere/copy.txt");
    window.write("-");
    assert!(window.shows("Not saved"));
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.give_path("copy.txt");
    assert!(!window.shows("Not saved"));
    assert_eq!(
        (fs::read_to_string(window.path("copy.txt")).unwrap().as_str(), window.on_disk().as_str()),
        ("a-b", "b")
    );
}

#[test]
fn a_character_beyond_the_encoding_prompts_a_switch() {
    let mut window = Window::editing(b"The caf\xE9 isn\x92t open.");
    window.write("→");
    window.command(Key::S);
    window.click("Save as UTF-8");
    assert_eq!(window.on_disk(), "→The café isn’t open.");
}

#[test]
fn files_open_by_path_by_drop_and_from_the_recent_list() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl eframe::egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("only the path is used".into())
        }
    }
    let mut window = Window::editing("draft");
    fs::write(window.path("other.md"), "other").unwrap();
    fs::write(window.path("thesis.docx"), "PK").unwrap();
    window.command(Key::O);
    window.give_path("thesis.docx");
    assert!(window.shows("Word document") && window.text() == "draft");
    let dropped = std::sync::Arc::new(Dropped(window.path("other.md")));
    window.harness.input_mut().dropped_files.push(dropped);
    window.settle();
    assert!(window.text() == "other" && window.shows("Markdown"));
    window.click("File");
    window.harness.get_by_label_contains("Open recent").click();
    window.settle();
    window.click("draft.txt");
    assert_eq!(window.text(), "draft");
}
