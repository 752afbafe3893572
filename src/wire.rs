//! Messages between a program and its workers, which may be other processes or a browser's workers.

use std::io::{self, Read, Write};

use serde::{Serialize, de::DeserializeOwned};

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec(message).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(bytes).map_err(io::Error::other)
}

/// Writes bytes to a pipe, with their length before them.
pub fn send_bytes(pipe: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    pipe.write_all(&[&(bytes.len() as u32).to_le_bytes(), bytes].concat())?;
    pipe.flush()
}

pub fn receive_bytes(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    pipe.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    send_bytes(pipe, &encode(message)?)
}

pub fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    decode(&receive_bytes(pipe)?)
}
