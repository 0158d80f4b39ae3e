fn main() -> anyhow::Result<()> {
    // SAFETY: no other thread has started.
    unsafe { motjuste::ignore_stored_token() };
    motjuste::lab::run()
}
