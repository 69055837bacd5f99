//! Where a file's bytes come from.

use std::{
    fs::File,
    io::{self, Read},
    ops::Deref,
    path::PathBuf,
};

use memmap2::MmapMut;

use crate::{Problem, limits::Limit};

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

    pub(crate) fn bytes(&self) -> Result<Box<dyn Deref<Target = [u8]> + '_>, Problem> {
        match self {
            Self::Path(path) => {
                let file = File::open(path).map_err(Problem::Unreadable)?;
                let about = file.metadata().map_err(Problem::Unreadable)?;
                Limit::Bytes.check(about.len())?;
                if about.is_file() && about.len() > 1 << 22 {
                    return Ok(Box::new(
                        read_large(file, about.len() as usize).map_err(Problem::Unreadable)?,
                    ));
                }
                Ok(Box::new(read_stream(file)?))
            }
            Self::Stdin => Ok(Box::new(read_stream(io::stdin().lock())?)),
            Self::Bytes { bytes, .. } => {
                Limit::Bytes.check(bytes.len() as u64)?;
                Ok(Box::new(bytes.as_slice()))
            }
        }
    }
}

/// Reads into huge pages, since touching small ones for the first time costs more than the copy.
fn read_large(mut file: File, size: usize) -> io::Result<MmapMut> {
    let mut bytes = MmapMut::map_anon(size)?;
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn read_stream(input: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    input.take(Limit::Bytes.most() + 1).read_to_end(&mut bytes).map_err(Problem::Unreadable)?;
    Limit::Bytes.check(bytes.len() as u64)?;
    Ok(bytes)
}
