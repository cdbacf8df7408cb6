//! The place where a game keeps what belongs to its player.

use std::io;
use std::path::{Path, PathBuf};

use stoa_derive::Resource;

use super::{FileError, FileErrorKind, FileFormat, disk};

const FORMAT: FileFormat = FileFormat { noun: "file", version: 1, max_size: PlayerFiles::MAX_FILE_SIZE };

/// The folder for a player's saved games, bindings, settings and scores. In a browser it is the page's `localStorage`.
///
/// A file is written whole or not at all, so it survives a crash.
///
/// ```
/// # use stoa::PlayerFiles;
/// let files = PlayerFiles::new("Acme", "Moon Miner")?;
/// # let folder = tempfile::tempdir().unwrap();
/// # let files = PlayerFiles::in_folder(folder.path());
/// files.write("best.txt", "4200")?;
/// assert_eq!(files.read("best.txt")?, b"4200");
/// # Ok::<(), stoa::FileError>(())
/// ```
#[derive(Resource, Clone, Debug)]
#[resource(transient)]
pub struct PlayerFiles {
    folder: PathBuf,
}

impl PlayerFiles {
    /// The most bytes that this reads or writes as one file: 256 MiB. A browser allows a site about 5 MB in all.
    pub const MAX_FILE_SIZE: usize = 256 << 20;

    /// Uses the platform's usual folder for the data of this game. It is made with the first file.
    ///
    /// # Errors
    /// If the game's name could not [name a file](Self::path), or the user has no home folder.
    pub fn new(organization: &str, game: &str) -> Result<Self, FileError> {
        check_name(game)?;
        cfg_select! {
            target_family = "wasm" => Ok(Self::in_folder(Path::new(organization).join(game))),
            _ => match directories::ProjectDirs::from("", organization, game) {
                Some(folders) => Ok(Self::in_folder(folders.data_dir())),
                None => Err(FileError::new(FileErrorKind::Io, "the player has no home folder to keep files in")),
            },
        }
    }

    /// Uses a folder of your choice, as a test or a portable install would. In a browser it is the prefix of the keys.
    pub fn in_folder(folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().to_owned() }
    }

    /// The path to give to whatever reads or writes a saved game, a checkpoint, a replay or bindings, in a browser too.
    ///
    /// ```
    /// # use stoa::{PlayerFiles, Replay};
    /// # fn watch(files: &PlayerFiles) -> Result<(), stoa::FileError> {
    /// let replay = Replay::load(files.path("replays/best.replay")?)?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the name would leave the folder, or has a character that some platform forbids. So a player may type it.
    pub fn path(&self, name: &str) -> Result<PathBuf, FileError> {
        check_name(name).map(|()| self.folder.join(name))
    }

    /// Whether there is such a file.
    pub fn exists(&self, name: &str) -> bool {
        self.path(name).is_ok_and(|path| disk::exists(&path))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or is too large. A first run can ignore [`NotFound`](FileErrorKind::NotFound).
    pub fn read(&self, name: &str) -> Result<Vec<u8>, FileError> {
        FORMAT.read(&self.path(name)?)
    }

    /// Writes a file.
    ///
    /// # Errors
    /// If it cannot be written, or is too large. An old file is then unchanged.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        FORMAT.save(&self.path(name)?, Ok(bytes))
    }

    /// Deletes a file, if there is one.
    ///
    /// # Errors
    /// If it cannot be deleted.
    pub fn remove(&self, name: &str) -> Result<(), FileError> {
        let path = self.path(name)?;
        match disk::remove(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(FileError::new(FileErrorKind::Io, format!("cannot delete the file: {error}")).in_file(&path))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(feature = "serde")]
impl PlayerFiles {
    /// Reads a value from a file of RON, which the player may have edited.
    ///
    /// # Errors
    /// As for [`read`](Self::read), or if the text is not a `T`. The error then has the line.
    pub fn load<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T, FileError> {
        FORMAT.load(&self.path(name)?, |bytes| {
            let utf8 = super::as_utf8(bytes);
            let parsed = ron::de::from_bytes(utf8.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&utf8));
            parsed.map_err(|error| FileError::invalid(error.code.to_string()).abridged().on_line(error.span.start.line))
        })
    }

    /// Writes a value, such as settings or a table of scores, as RON.
    ///
    /// # Errors
    /// As for [`write`](Self::write), or if its `Serialize` fails.
    pub fn save(&self, name: &str, value: &impl serde::Serialize) -> Result<(), FileError> {
        let text = ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::default());
        FORMAT.save(&self.path(name)?, text.map_err(|error| FileError::invalid(error.to_string())))
    }
}

fn check_name(name: &str) -> Result<(), FileError> {
    let is_forbidden = |c: char| c.is_control() || r#"\<>:"|?*"#.contains(c);
    let reason = match name.chars().find(|&c| is_forbidden(c)) {
        Some(c) => format!("it has the character {c:?}"),
        None if name.split('/').any(|part| matches!(part, "" | "." | "..")) => {
            "a part of it is empty, `.` or `..`".into()
        }
        None => return Ok(()),
    };
    Err(FileError::invalid(format!("{name:?} cannot name one of the player's files: {reason}")))
}
