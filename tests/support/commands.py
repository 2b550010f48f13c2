"""Runs an `aria` command beside a running bot."""


async def aria(world, *arguments):
    """Its exit status, with the bot left as it was."""
    bot = world.process
    await world.launch(*arguments)
    command, world.process = world.process, bot
    return await command.wait()
