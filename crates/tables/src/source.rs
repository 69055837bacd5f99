//! Where a file's bytes come from.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::PathBuf,
};

use crate::{Problem, limits::Limit, pages};

/// A file to read. Its format is told from its contents, never from its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, or a named pipe.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// A file that is already in memory.
    Bytes {
        /// What messages call it.
        name: String,
        /// Its contents.
        bytes: Vec<u8>,
    },
}

impl Source {
    /// What messages call the file.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "standard input".into(),
            Self::Bytes { name, .. } => name.clone(),
        }
    }

    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>, Problem> {
        match self {
            Self::Path(path) => {
                let file = File::open(path).map_err(Problem::Unreadable)?;
                let size = file.metadata().map_err(Problem::Unreadable)?.len();
                read_all(file, size).map(Cow::Owned)
            }
            Self::Stdin => read_all(io::stdin().lock(), 0).map(Cow::Owned),
            Self::Bytes { bytes, .. } => Limit::Bytes.check(bytes.len() as u64).map(|()| bytes.into()),
        }
    }
}

fn read_all(input: impl Read, expected: u64) -> Result<Vec<u8>, Problem> {
    Limit::Bytes.check(expected)?;
    let mut bytes = pages::reserve(expected as usize)?;
    input.take(Limit::Bytes.most() + 1).read_to_end(&mut bytes).map_err(Problem::Unreadable)?;
    Limit::Bytes.check(bytes.len() as u64)?;
    Ok(bytes)
}
