from agents.advisers.storms import STORM_LASTS, for_a_digest, placements
from storage.repositories.board import Board


async def place_tickets(board: Board) -> float:
    """Fold the tickets that were waiting, or give them cards; then digest what Slack cannot take."""
    await board.place_held(placements, STORM_LASTS)
    await board.digest(for_a_digest)
    return 1
