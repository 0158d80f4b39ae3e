//! Reading a text file, and replacing it so that it is always wholly old or wholly new.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use sha2::{Digest, Sha256};

use super::contents::Contents;

/// More than a million words.
pub const MAX_BYTES: usize = 8_000_000;

const WORD_PROCESSOR_HINT: &str = "Save it there as plain text, or copy its text and paste it here";
/// By extension: what the format is called, and how to get its text.
const OTHER_FORMATS: [(&str, &str, &str); 6] = [
    ("docx", "a Word document (.docx)", WORD_PROCESSOR_HINT),
    ("doc", "a Word document (.doc)", WORD_PROCESSOR_HINT),
    ("odt", "an OpenDocument text (.odt)", WORD_PROCESSOR_HINT),
    ("rtf", "a Rich Text document (.rtf)", WORD_PROCESSOR_HINT),
    ("pages", "a Pages document", WORD_PROCESSOR_HINT),
    ("pdf", "a PDF", "Copy its text in a PDF viewer and paste it here"),
];

pub type Checksum = [u8; 32];

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("the file is read-only")]
    ReadOnly,
    #[error("another program has changed the file")]
    ChangedOnDisk,
    #[error("{encoding} has no “{character}”")]
    Unencodable { character: char, encoding: &'static str },
    #[error("Motjuste writes only text files, and {0}")]
    NotText(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn checksum(bytes: &[u8]) -> Checksum {
    Sha256::digest(bytes).into()
}

pub fn display_name(path: Option<&Path>) -> String {
    path.and_then(Path::file_name).map_or("Untitled".into(), |name| name.to_string_lossy().into_owned())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= MAX_BYTES as u64, "it is larger than the limit of {} MB", MAX_BYTES / 1_000_000);
    Ok(fs::read(path)?)
}

fn refuse_format(extension: &OsStr) -> Result<()> {
    match OTHER_FORMATS.iter().find(|format| extension.eq_ignore_ascii_case(format.0)) {
        Some((_, name, hint)) => bail!("it is {name}. {hint}"),
        None => Ok(()),
    }
}

pub fn read(path: &Path) -> Result<(Contents, Checksum)> {
    refuse_format(path.extension().unwrap_or_default())?;
    let bytes = read_bytes(path)?;
    refuse_format(infer::get(&bytes).map_or("", |kind| kind.extension()).as_ref())?;
    Ok((Contents::decode(&bytes)?, checksum(&bytes)))
}

/// `keep_copy` is called before a write that can't be atomic.
pub fn write(path: &Path, bytes: &[u8], keep_copy: impl FnOnce() -> io::Result<()>) -> Result<(), SaveError> {
    let path = through_links(path);
    if !path.exists() {
        // Text under such a name would open in no program.
        refuse_format(path.extension().unwrap_or_default())
            .map_err(|_| SaveError::NotText("that name is for another format".into()))?;
        return Ok(replace(AtomicWriteFile::open(&path)?, bytes)?);
    }
    read(&path).map_err(|error| SaveError::NotText(error.to_string()))?;
    let file = File::options().read(true).write(true).open(&path).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => SaveError::ReadOnly,
        _ => error.into(),
    })?;
    if file.metadata()?.permissions().readonly() {
        return Err(SaveError::ReadOnly);
    }
    if !is_hard_linked(&file)? {
        match AtomicWriteFile::open(&path) {
            // The folder is closed to us, though the file is not.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
            fresh => {
                drop(file);
                return Ok(replace(fresh?, bytes)?);
            }
        }
    }
    keep_copy()?;
    Ok(overwrite(file, bytes)?)
}

/// Writes a file that only its owner can read, in one step.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    replace(options.open(through_links(path))?, bytes)
}

fn replace(mut file: AtomicWriteFile, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.commit()
}

/// Any growth is written first, so that a full disk is met while the old text is whole.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.seek(SeekFrom::End(0))?;
    let (start, growth) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all(growth).and_then(|()| file.sync_all()) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// An atomic write would replace a symbolic link itself, even one whose file is yet to be made.
fn through_links(path: &Path) -> PathBuf {
    fs::canonicalize(path)
        .or_else(|_| fs::read_link(path).map(|target| path.with_file_name("").join(target)))
        .unwrap_or_else(|_| path.to_owned())
}

#[cfg(unix)]
fn is_hard_linked(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 1)
}

#[cfg(windows)]
fn is_hard_linked(file: &File) -> io::Result<bool> {
    Ok(winapi_util::file::information(file)?.number_of_links() > 1)
}
