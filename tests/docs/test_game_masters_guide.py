"""Plays the game master's guide, line by line, and then checks what it leaves unsaid."""

from campaign import Campaign
from transcripts import ROOT


def test_the_campaign(table):
    campaign = Campaign(table, seed=1)
    campaign.play((ROOT / "docs" / "game-master.md").read_text(encoding="utf-8"))
    for name in ("Aldric", "Zoë"):
        heard = campaign.heard[name]
        assert "Bandit" not in heard.partition("Bandit1 bursts")[0]
        assert "Bandit1 loses 11" in heard and "0/8" not in heard and "(secret)" not in heard
        assert ("glints" in heard) == (name == "Zoë")
    assert "lowers her hood" in table.player("Stranger").do("+log The Road North")
