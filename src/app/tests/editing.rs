use super::*;

#[test]
fn the_text_has_focus_at_start_and_undo_ignores_caret_moves() {
    let mut window = Window::editing("");
    window.write("one two");
    [Key::ArrowLeft, Key::Home, Key::End].into_iter().for_each(|key| window.press(key));
    window.command(Key::Z);
    assert_eq!(window.text(), "one ");
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.command(Key::U);
    assert_eq!(window.text(), "one two");
    window.wait_until(|window| window.shows("2 words"));

    window.command(Key::A);
    window.harness.event(Event::Paste("a\r\nb".into()));
    window.write("c");
    assert_eq!(window.text(), "a\nbc");
    (0..2).for_each(|_| window.command(Key::Z));
    assert_eq!(window.text(), "one two");
}

#[test]
fn find_and_replace() {
    let mut window = Window::editing("A cat, a Cat and a cat’s catalogue.");
    window.command(Key::F);
    window.write("cat");
    assert!(window.shows("4 found"));
    window.click("Whole words");
    window.click("Replace with");
    window.write("$dog");
    window.harness.check_accessibility();
    window.click("Next");
    assert!(window.shows("1 of 3"));
    window.click("Replace");
    assert_eq!(window.text(), "A $dog, a Cat and a cat’s catalogue.");
    window.click("Replace all");
    assert_eq!(window.text(), "A $dog, a $dog and a $dog’s catalogue.");
    window.press(Key::Escape);
    window.command(Key::Z);
    assert_eq!(window.text(), "A $dog, a Cat and a cat’s catalogue.");
}

#[test]
fn a_replacement_past_the_size_limit_is_refused() {
    let text = "ab".repeat(50_000);
    let mut window = Window::editing(&text);
    window.command(Key::F);
    window.write("a");
    window.click("Replace with");
    window.write(&"x".repeat(180));
    window.click("Replace all");
    assert!(window.text() == text && window.shows("larger than 8 MB"));
}

#[test]
fn without_a_model_the_panel_says_why_and_what_to_do() {
    let mut window = Window::editing(WINE);
    window.wait_until(|window| window.shows("HF_HUB_OFFLINE is set"));
    assert!(window.shows("copy a model's folder"));
    window.click("Try again");
    window.wait_until(|window| window.shows("HF_HUB_OFFLINE is set"));

    window.command(Key::Comma);
    window.click("Another model");
    window.harness.event(Event::Paste(crate::testing::model_folder().display().to_string()));
    window.click("Use");
    window.click("Done");
    assert!(window.list("strong").contains(&"potent".into()));
}

#[test]
fn an_idle_window_stops_repainting() {
    let mut window = Window::suggesting(WINE);
    window.list("strong");
    window.harness.run_steps(40);
    let delays = window.harness.output().viewport_output.values().map(|viewport| viewport.repaint_delay);
    assert_eq!(delays.min(), Some(Duration::MAX));
}

#[test]
fn the_menus_and_the_page_of_shortcuts_work_from_the_keyboard() {
    let mut window = Window::editing(WINE);
    window.press(Key::F1);
    assert!(window.shows("Next echo"));
    window.press(Key::Escape);
    [Key::F10, Key::Enter, Key::Tab, Key::Enter].into_iter().for_each(|key| window.press(key));
    assert_eq!(window.app().title, "Untitled — Motjuste");
}

#[test]
fn version_1_settings_open_whole_and_damaged_ones_are_set_aside() {
    let home = Window::home("");
    let path = home.path().join("settings/settings.json");
    fs::create_dir(path.parent().unwrap()).unwrap();
    let stored = r#"{"version": 1, "model": "a/b", "device": "cpu", "method": "paper", "spelling": "british", "theme": "dark",
        "text_size": 22.0, "echoes": true, "never_suggest": ["nice"], "recent": [], "from_a_later_release": 5}"#;
    fs::write(&path, stored).unwrap();
    let mut window = Window::in_home(home, None);
    window.command(Key::Minus);
    let mut expected: serde_json::Value = serde_json::from_str(stored).unwrap();
    (expected["text_size"], expected["recent"]) = (21.0.into(), serde_json::json!([window.path("draft.txt")]));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&fs::read(&path).unwrap()).unwrap(), expected);

    fs::write(&path, &stored[..50]).unwrap();
    let window = window.restart();
    assert!(window.shows("set aside"));
    assert_eq!(fs::read_to_string(window.path("settings/settings.damaged-1.json")).unwrap(), stored[..50]);
}
