"""Why something was taken for a dispute, in words that a maintainer can check against the threads."""

from collections.abc import Mapping

from conventions.mining.disputes.pushes import Signal
from conventions.mining.disputes.rulings import Ground
from validator.language import Text, joined

_MOST_TOLD = 4
_SIGNALS = {
    Signal.OBJECTION: Text("明确反对", "objects outright"),
    Signal.REFUSAL: Text("不愿照改", "declines the change"),
    Signal.CONTRADICTION: Text("提出相反的要求", "asks for the opposite"),
    Signal.DOUBT: Text("表示怀疑", "voices doubt"),
    Signal.PREFERENCE: Text("另有主张", "states a preference"),
    Signal.CHALLENGE: Text("提出反问", "asks a pointed question"),
    Signal.OPENS_AGAINST: Text("以转折开头", "opens with a contrast"),
    Signal.QUOTED_AND_DENIED: Text("引用前文并加以否定", "quotes a remark and denies it"),
    Signal.DEFENCE: Text("为现状辩护", "speaks for what is there"),
    Signal.AUTHORITY: Text("援引依据或用户", "appeals to an authority or to users"),
    Signal.JUDGEMENT: Text("权衡利弊", "weighs merits"),
    Signal.CONSEQUENCE: Text("设想后果", "foresees a consequence"),
    Signal.OPINION: Text("表达个人看法", "gives an opinion"),
    Signal.CONTRAST: Text("话有转折", "draws a contrast"),
    Signal.NEGATION: Text("含有否定", "denies something"),
}
_COURSE = {
    Signal.BOTH_PUSH: Text("不止一方在反驳。", "More than one person pushes back."),
    Signal.BACK_AND_FORTH: Text("讨论来回了多轮。", "The discussion goes back and forth."),
    Signal.CONCESSION: Text("有一方作了让步。", "One side gives way."),
}
_GROUNDS = {
    Ground.SAME_LINE: Text(
        "同一个 PR 中，对同一行的意见前后相反", "One pull request has opposite rulings on the same line"
    ),
    Ground.SAME_ITEM: Text(
        "同一个 PR 中，对同名的表格行或列表项的意见前后相反",
        "One pull request has opposite rulings on a table row or list item of the same name",
    ),
    Ground.UNDONE: Text("一条修改建议恰好撤销了另一条", "One suggested change exactly undoes another"),
    Ground.SAME_FILE: Text(
        "同一个 PR 中，对同一名称的意见前后相反", "One pull request has opposite rulings on the same name"
    ),
    Ground.SAME_TEXT: Text("对同样的文字，意见前后相反", "The same text got opposite rulings"),
    Ground.SWAPPED: Text("同一处替换，两个方向都有人要求过", "One replacement was asked for in both directions"),
    Ground.GENERAL: Text("两条通用的要求彼此相反", "Two rulings that are put as general rules contradict each other"),
}


def of_argument(signals: Mapping[str, str]) -> Text:
    # A database may hand a JSON object back in another order.
    shown = [signal for signal in Signal if signal in signals]
    told: list[tuple[Text, str]] = []
    for signal in shown:
        is_told = signals[signal] and any(signals[signal] in words for _, words in told)
        if signal in _SIGNALS and not is_told and len(told) < _MOST_TOLD:
            told.append((_SIGNALS[signal], signals[signal]))
    zh = "，".join(f"{text.zh}（「{words}」）" if words else text.zh for text, words in told)
    en = ", ".join(f"{text.en} (“{words}”)" if words else text.en for text, words in told)
    course = [_COURSE[signal] for signal in shown if signal in _COURSE]
    return joined(Text(f"回复{zh}。", f"A reply {en}."), *course)


def of_reversal(ground: Ground, earlier: str, later: str, threads: int, pull_requests: int) -> Text:
    extent = f"{threads} threads" + (f" in {pull_requests} pull requests" if pull_requests > 1 else "")
    where = f" {pull_requests} 个 PR 的" if pull_requests > 1 else ""
    return Text(
        f"{_GROUNDS[ground].zh}：先是「{earlier}」，后是「{later}」。涉及{where} {threads} 条讨论。",
        f"{_GROUNDS[ground].en}: first “{earlier}”, then “{later}”. It spans {extent}.",
    )
