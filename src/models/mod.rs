//! Finding, downloading and checking models. The only code with a network.

mod download;
mod store;

pub use download::Progress;
pub use store::{Installed, Store};

/// The hub name of `bert-base-uncased`.
pub const DEFAULT_MODEL: &str = PINNED[0].id;

/// A checkpoint that Motjuste has a ranker for, fixed to the files that it was trained on.
pub struct Pinned {
    pub id: &'static str,
    pub summary: &'static str,
    pub revision: &'static str,
    /// Each file with its SHA-256.
    pub files: [(&'static str, &'static str); 3],
}

const UNCASED_TOKENIZER: (&str, &str) =
    ("tokenizer.json", "ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98");

pub const PINNED: [Pinned; 2] = [
    Pinned {
        id: "google-bert/bert-base-uncased",
        summary: "Fast, 440 MB",
        revision: "86b5e0934494bd15c9632b12f734a8a67f723594",
        files: [
            ("config.json", "7160e1553ad2ca51d8c1cb066be533db31826e12d173824c1bb0cb1a4f187d20"),
            UNCASED_TOKENIZER,
            ("model.safetensors", "68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3"),
        ],
    },
    Pinned {
        id: "google-bert/bert-large-uncased",
        summary: "More accurate, 1.3 GB",
        revision: "6da4b6a26a1877e173fca3225479512db81a5e5b",
        files: [
            ("config.json", "f9a38c9ffa369f288c3206d0bf352dfed11d7bdee93aa5b2de6d7fdc7bff7871"),
            UNCASED_TOKENIZER,
            ("model.safetensors", "28349a5c57338d0dca591bb95de533897c2399095c69d61e09604b46f444a4c4"),
        ],
    },
];

fn pinned(id: &str) -> Option<&'static Pinned> {
    PINNED.iter().find(|pinned| pinned.id == id)
}
