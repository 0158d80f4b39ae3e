use std::fs;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use tempfile::TempDir;

use super::*;
use crate::testing::seeded;
use crate::text::tests::{awkward_text, span_in};

struct Desk {
    folder: TempDir,
    recovery: Recovery,
}

impl Desk {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { recovery: Recovery::start(folder.path().join("recovery"), || ()), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn open(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Document> {
        fs::write(self.path(name), bytes).unwrap();
        Document::open(&self.path(name))
    }

    fn save(&self, document: &mut Document) -> Result<Vec<u8>, SaveError> {
        let path = document.path().unwrap().to_owned();
        document.save(&path, &self.recovery).map(|()| fs::read(path).unwrap())
    }

    fn another_window(&self) -> Recovery {
        Recovery::start(self.path("recovery"), || ())
    }
}

fn append(document: &mut Document, text: &str) {
    document.edit(Edit::new(document.text().len()..document.text().len(), text), Grouping::Typing);
}

const ENCODINGS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn one_replaced_word_is_the_whole_diff(before in awkward_text(), after in awkward_text(), encoding in 0..ENCODINGS.len()) {
        let (desk, file) = (Desk::new(), |word| ENCODINGS[encoding](&format!("Go {before} {word} {after}")));
        let mut document = desk.open("a.txt", file("strong")).unwrap();
        prop_assert_eq!(desk.save(&mut document).unwrap(), file("strong"));
        let start = document.text().find("strong").unwrap();
        document.edit(Edit::new(start..start + 6, "potent"), Grouping::Alone);
        prop_assert_eq!(desk.save(&mut document).unwrap(), file("potent"));
    }

    #[test]
    fn undo_and_redo_retrace_any_edits(start in awkward_text(), edits in prop::collection::vec((any::<(Index, Index)>(), awkward_text(), any::<bool>()), 0..12)) {
        let desk = Desk::new();
        let mut document = desk.open("a.txt", format!("Go {start}")).unwrap();
        for (ends, text, is_typing) in edits {
            document.edit(Edit::new(span_in(document.text(), ends), text.replace('\u{feff}', "")), if is_typing { Grouping::Typing } else { Grouping::Alone });
        }
        let edited = desk.save(&mut document).unwrap();
        let reopened = Document::open(&desk.path("a.txt")).unwrap();
        prop_assert_eq!(reopened.text(), document.text().strip_prefix('\u{feff}').unwrap_or(document.text()));
        while document.undo().is_some() {}
        prop_assert_eq!(document.contents.raw(), format!("Go {start}"));
        while document.redo().is_some() {}
        prop_assert!(!document.is_modified());
        prop_assert_eq!(document.contents.encode().unwrap(), edited);
    }
}

#[test]
fn typing_and_deleting_are_undone_by_words() {
    let mut document = Document::default();
    "one two three".chars().for_each(|letter| append(&mut document, &letter.to_string()));
    for end in (5..=13).rev() {
        document.edit(Edit::new(end - 1..end, ""), Grouping::Typing);
    }
    let steps = std::iter::from_fn(|| document.undo().map(|_| document.text().to_owned())).collect_vec();
    assert_eq!(steps, ["one two ", "one two three", "one two ", "one ", ""]);
}

#[test]
fn a_new_line_takes_the_commonest_ending() {
    let desk = Desk::new();
    let mut document = desk.open("a.txt", "a\nb\r\nc\r\nd").unwrap();
    append(&mut document, "\ne");
    assert_eq!(desk.save(&mut document).unwrap(), b"a\nb\r\nc\r\nd\r\ne");
}

#[test]
fn a_character_that_the_encoding_lacks_is_never_dropped() {
    let (desk, bytes) = (Desk::new(), b"The caf\xE9 isn\x92t open.");
    let mut document = desk.open("a.txt", bytes).unwrap();
    append(&mut document, "🙂");
    assert!(matches!(desk.save(&mut document), Err(SaveError::Unencodable { character: '🙂', .. })));
    assert_eq!(fs::read(desk.path("a.txt")).unwrap(), bytes);
    document.use_utf8();
    assert_eq!(desk.save(&mut document).unwrap(), "The café isn’t open.🙂".as_bytes());
}

#[test]
fn other_formats_are_refused_by_name_and_never_overwritten() {
    let (desk, huge) = (Desk::new(), vec![b'a'; MAX_BYTES + 1]);
    let files: [(&str, &[u8], &str); 6] = [
        ("a.docx", b"PK\x03\x04", "Word document"),
        ("a.odt", b"PK\x03\x04", "OpenDocument"),
        ("pdf.txt", b"%PDF-1.7 text", "PDF"),
        ("a.bin", b"ab\0\x01cd", "binary"),
        ("cut.txt", b"\xFF\xFEa\0b", "not valid UTF-16LE"),
        ("huge.txt", &huge, "limit of 8 MB"),
    ];
    for (name, bytes, cause) in files {
        let error = format!("{:#}", desk.open(name, bytes).err().unwrap());
        assert!(error.contains(cause) && error.contains(name), "{error}");
        assert!(matches!(Document::untitled("x").save(&desk.path(name), &desk.recovery), Err(SaveError::NotText(_))));
        assert_eq!(fs::read(desk.path(name)).unwrap(), bytes);
    }
    assert!(matches!(Document::untitled("x").save(&desk.path("new.docx"), &desk.recovery), Err(SaveError::NotText(_))));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    let mode = |mode| fs::set_permissions(desk.path("real.txt"), fs::Permissions::from_mode(mode)).unwrap();
    symlink("real.txt", desk.path("link.txt")).unwrap();
    let mut document = desk.open("link.txt", "a").unwrap();
    mode(0o640);
    append(&mut document, "b");
    desk.save(&mut document).unwrap();
    assert!(desk.path("link.txt").is_symlink());
    assert_eq!(fs::metadata(desk.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);

    fs::hard_link(desk.path("real.txt"), desk.path("twin.txt")).unwrap();
    for (edit, expected) in [(Edit::new(0..0, "long "), "long ab"), (Edit::new(0..6, ""), "b")] {
        document.edit(edit, Grouping::Alone);
        desk.save(&mut document).unwrap();
        assert_eq!(fs::read_to_string(desk.path("twin.txt")).unwrap(), expected);
    }
    let kept = fs::read_dir(desk.path("recovery"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(kept.collect_vec(), [0o600, 0o600], "a private copy and its lock come before a write in place");

    mode(0o440);
    assert!(matches!(desk.save(&mut document), Err(SaveError::ReadOnly)));
}

#[test]
fn another_programs_change_is_not_overwritten_unasked() {
    let desk = Desk::new();
    let mut document = desk.open("a.txt", "ours").unwrap();
    append(&mut document, " too");
    for theirs in ["theirs", "their \0 binary"] {
        fs::write(desk.path("a.txt"), theirs).unwrap();
        assert!(desk.save(&mut document).is_err());
        assert_eq!(fs::read_to_string(desk.path("a.txt")).unwrap(), theirs);
    }
    fs::write(desk.path("a.txt"), "theirs").unwrap();
    document.reload().unwrap();
    assert_eq!((document.text(), document.is_modified()), ("theirs", false));
    document.undo();
    assert_eq!((document.text(), document.is_modified()), ("ours too", true));
}

#[test]
fn a_copy_is_offered_only_once_its_window_is_gone() {
    let (desk, mut document) = (Desk::new(), Document::default());
    let first = desk.another_window();
    append(&mut document, "unsaved");
    first.keep_now(&document).unwrap();
    assert!(desk.recovery.orphans().is_empty() && first.orphans().is_empty());
    drop(first);
    let orphan = desk.recovery.orphans().remove(0).unwrap();
    assert!(desk.another_window().orphans().is_empty(), "one window at a time holds an orphan");
    assert_eq!(orphan.discard().unwrap().text(), "unsaved");
    assert!(desk.recovery.orphans().is_empty());
}

#[test]
fn a_version_1_copy_opens_whole_and_a_damaged_one_stays() {
    let desk = Desk::new();
    fs::create_dir(desk.path("recovery")).unwrap();
    let stored =
        r#"{"version":1,"path":"/notes/a.md","on_disk":null,"encoding":"UTF-16LE","has_bom":true,"text":"a\r\nb"}"#;
    fs::write(desk.path("recovery/window-a.json"), stored).unwrap();
    fs::write(desk.path("recovery/window-b.json"), &stored[..40]).unwrap();
    let (good, bad) = desk.recovery.orphans().into_iter().collect_tuple().unwrap();
    let document = good.unwrap().document;
    assert_eq!((document.name().as_str(), document.is_modified()), ("a.md", true));
    assert_eq!(document.contents.encode().unwrap(), ENCODINGS[2]("a\r\nb"));
    assert!(bad.is_err() && desk.path("recovery/window-b.json").exists());
}
