//! `geodesica serve`

use anyhow::{Result, anyhow};
use clap::Args;
use geodesica_web::Server;

use crate::flags::RunFlags;

#[derive(Args)]
pub struct Serve {
    /// The port on this computer; 0 takes any that is free
    #[arg(long, value_name = "N", default_value = "0")]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    run: RunFlags,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let failure = |cause| {
            anyhow!("port {} cannot be used: {cause}\n  Use --port 0 for any that is free", self.port)
        };
        let server = Server::bind(self.port).map_err(failure)?;
        self.run.tell("geodesica is at this address until you close this window or press Ctrl-C.");
        self.run.tell("在关闭此窗口或按 Ctrl-C 之前，可通过以下网址使用 geodesica。");
        crate::print(server.address())?;
        if !self.no_open && open::that_detached(server.address()).is_err() {
            self.run.tell("No browser could be started; open the address yourself.");
        }
        Ok(server.run(move || self.run.context())?)
    }
}
