use super::*;

#[test]
fn click_replace_save_and_undo() {
    let mut window = Window::suggesting("An Enormous dog barked at us.\r\n");
    assert!(window.list("Enormous").contains(&"Huge".into()));
    assert!(window.shows("CPU int8") && window.shows(" ms") || window.shows("CUDA") || window.shows("Metal"));
    window.harness.check_accessibility();
    window.click("Huge");
    assert_eq!(window.app().title, "• draft.txt — Motjuste");
    window.command(Key::S);
    assert_eq!(
        (window.on_disk().as_str(), window.app().title.as_str()),
        ("A Huge dog barked at us.\r\n", "draft.txt — Motjuste")
    );
    window.command(Key::Z);
    assert_eq!(window.text(), "An Enormous dog barked at us.\n");
}

#[test]
fn the_keyboard_does_it_all() {
    let mut window = Window::suggesting("Strong wine gives me a headache.");
    window.press_with(Modifiers::SHIFT, Key::F7);
    window.rows();
    window.press(Key::Escape);
    window.write("X");
    window.press(Key::Backspace);
    window.command(Key::J);
    let rows = window.rows();
    [Key::ArrowDown, Key::ArrowDown, Key::ArrowUp].into_iter().for_each(|key| window.press(key));
    let expected = format!("{} wine gives me a headache.", rows[1]);
    assert!(window.shows(&expected), "the preview has the whole sentence");
    window.press(Key::Enter);
    assert_eq!(window.text(), expected);
    window.write(",");
    assert!(window.text().starts_with(&format!("{}, wine", rows[1])));
}

#[test]
fn an_answer_for_older_text_is_not_applied() {
    let mut window = Window::suggesting(WINE);
    let question = crate::testing::question(&WINE.replace("strong", "{strong}"), Default::default());
    window.click_word("strong", PointerButton::Primary);
    window.write("x");
    while window.harness.state_mut().assistant.ranking(&question).is_none() {
        window.settle();
    }
    window.settle();
    assert!(window.harness.query_by_role(Role::ListBoxOption).is_none());
    assert_eq!(window.text(), WINE.replace("strong", "stxrong"));
}

#[test]
fn a_storm_of_clicks_ends_with_the_last_ones_answer() {
    let mut window = Window::suggesting(WINE);
    for word in ["wine", "sent", "drink"].into_iter().cycle().take(20) {
        window.click_word(word, PointerButton::Primary);
    }
    window.harness.run_steps(20);
    assert!(window.list("strong").contains(&"potent".into()));
}

#[test]
fn a_word_under_the_pointer_is_ready_before_the_click() {
    let mut window = Window::suggesting(WINE);
    let place = window.place_of("strong");
    (0..4).for_each(|step| window.harness.hover_at(place + vec2(step as f32, 0.0)));
    window.settle();
    window.wait_until(|window| window.app().assistant.has_answers());
    window.click_word("strong", PointerButton::Primary);
    assert!(window.shows("potent"));
}

#[test]
fn the_box_narrows_searches_and_takes_the_writers_own_word() {
    let mut window = Window::suggesting("Nora purchased two lamps.");
    window.list("purchased");
    window.command(Key::J);
    window.write("*up");
    let rows = window.rows();
    assert!(!rows.is_empty() && rows.iter().all(|word| word.ends_with("up")), "{rows:?}");
    window.command(Key::A);
    window.write("steal");
    assert_eq!(window.rows()[0], "stole");
    window.press(Key::Enter);
    assert_eq!(window.text(), "Nora stole two lamps.");
}

#[test]
fn the_list_has_other_orders_and_marks_words_used_nearby() {
    let mut window = Window::suggesting(&format!("{WINE} It is powerful stuff."));
    let best = window.list("strong");
    assert!(window.harness.get_by_label("powerful").value().unwrap().ends_with("used nearby"));
    window.click("Order");
    window.click("Shorter");
    let shorter = window.rows();
    assert!(shorter.len() == best.len() && shorter[0].len() < best[0].len() && shorter[0].len() <= shorter[1].len());
}

#[test]
fn a_banned_word_is_remembered_until_it_is_allowed() {
    let mut window = Window::suggesting(WINE);
    let first = window.list("strong").remove(0);
    window.click("Never suggest this");
    assert!(!window.rows().contains(&first));
    let mut window = window.restart();
    window.command(Key::Comma);
    window.harness.check_accessibility();
    window.click(&format!("Allow {first} again"));
    assert!(window.restart().app().settings.never_suggest.is_empty());
}

#[test]
fn a_right_click_offers_the_top_substitutes() {
    let mut window = Window::suggesting(WINE);
    window.click_word("strong", PointerButton::Secondary);
    window.rows();
    window.harness.get_by_role_and_label(Role::Button, "potent").click();
    window.settle();
    assert_eq!(window.text(), WINE.replace("strong", "potent"));
}

#[test]
fn a_key_goes_from_echo_to_echo() {
    let mut window = Window::suggesting("She walked home, and he walks the dog.");
    for expected in ["walked", "walks", "walked"] {
        window.press(Key::F8);
        assert!(!window.rows().is_empty());
        assert_eq!(window.app().selection.as_ref().unwrap().target.passage.word, expected);
    }
}

#[test]
fn the_inspector_explains_reranks_and_exports() {
    let mut window = Window::suggesting(WINE);
    let first = window.list("strong").remove(0);
    window.press(Key::F9);
    for (tab, expected) in [
        ("Scores", "Scatter plot"),
        ("Masking", "Keep"),
        ("Tokens", "estimated as"),
        ("Layers", "Attention by layer"),
        ("Ranker", "came from"),
    ] {
        window.click(tab);
        window.wait_until(|window| window.shows(expected));
        window.harness.check_accessibility();
    }
    assert!(window.shows(&format!("“{first}” came from")));

    window.click("Paper");
    let usual = window.rows();
    window.harness.get_by_role_and_label(Role::Slider, "α").set_value_accesskit(0.0);
    window.settle();
    assert!(!window.app().selection.as_ref().unwrap().is_waiting, "α needs no model");
    assert_ne!(window.rows(), usual);
    window.click("Mask");
    assert_ne!(window.rows().iter().collect::<std::collections::BTreeSet<_>>(), usual.iter().collect());

    window.click("Reset");
    window.click("Writer");
    window.click("Narrow the list, or try your own word");
    window.write("=1+1");
    window.rows();
    for (format, name) in [("Export as CSV…", "table.csv"), ("Export as JSON…", "table.json")] {
        window.click("Export");
        window.click(format);
        window.wait_until(|window| window.shows("Save as"));
        window.give_path(name);
    }
    let json: serde_json::Value = serde_json::from_slice(&fs::read(window.path("table.json")).unwrap()).unwrap();
    let (csv, row) = (fs::read_to_string(window.path("table.csv")).unwrap(), &json["substitutes"][0]);
    assert_eq!(row["word"], "=1+1");
    assert!(
        csv.lines().nth(1).unwrap().starts_with("'=1+1,'=1+1,") && csv.contains(&row["exact_validation"].to_string()),
        "{csv}"
    );
}
