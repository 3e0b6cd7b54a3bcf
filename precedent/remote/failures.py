"""Why a server could not be used, in words that say what to do."""

import httpx

from precedent.remote.answers import Answer, NotConnected, RemoteError, parsed
from precedent.remote.servers import Server
from validator.language import Text, printable

_LONGEST_QUOTE = 300


def too_slow(seconds: float) -> RemoteError:
    return RemoteError(Text(f"{seconds:g} 秒内没有回答。", f"It did not answer within {seconds:g} s."), may_pass=True)


def too_large(most: int) -> RemoteError:
    megabytes = most // 2**20
    return RemoteError(Text(f"回答超过 {megabytes} MB 的上限。", f"The answer is over the limit of {megabytes} MB."))


def unreachable(server: Server, error: Exception) -> RemoteError:
    cause = quoted(str(error) or type(error).__name__, server).rstrip(".")
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return RemoteError(
            Text(
                f"它的证书不受信任（{cause}）。可用 SSL_CERT_FILE 指定自己的证书颁发机构。",
                f"Its certificate is not trusted ({cause}). SSL_CERT_FILE can name your own authority.",
            )
        )
    kind = NotConnected if isinstance(error, httpx.ConnectError) else RemoteError
    return kind(Text(f"连接不上（{cause}）。", f"It cannot be reached ({cause})."), may_pass=True)


def refusal(server: Server, answer: Answer) -> RemoteError:
    wait = answer.headers.get("retry-after", "")
    retry_after = int(wait) if wait.isascii() and wait.isdigit() and len(wait) < 10 else None
    may_pass = answer.status in (408, 429) or answer.status >= 500
    return RemoteError(_why(server, answer), may_pass, answer.status, retry_after)


def quoted(words: str, server: Server) -> str:
    """A server's own words, fit for one line of a terminal."""
    words = words.replace(server.token, "…") if server.token else words
    return printable(" ".join(words[:_LONGEST_QUOTE].split()))


def _why(server: Server, answer: Answer) -> Text:
    status, detail = answer.status, quoted(_detail(answer), server)
    if 300 <= status < 400:
        target = quoted(answer.headers.get("location", "").partition("?")[0], server)
        return Text(
            f"它重定向到 {target}：可能是登录页，也可能是地址变了。重定向一律不跟随。",
            f"It redirects to {target}, which may be a login page or its new address. Redirects are not followed.",
        )
    if not detail:
        return Text(
            f"回答是 HTTP {status}，且不是 Precedent 发出的：可能来自代理或登录页，或者地址有误。",
            f"The answer is HTTP {status}, and not Precedent's: a proxy, a login page, or the wrong address.",
        )
    if status == 401:
        return _about_the_token(server)
    return Text(f"HTTP {status}：{detail}", f"HTTP {status}: {detail}")


def _about_the_token(server: Server) -> Text:
    login = f"`precedent login {server.address}`"
    if not server.token:
        return Text(f"它要求登录：请运行 {login}。", f"It requires a token: run {login}.")
    if server.token_is_from_environment:
        return Text("PRECEDENT_TOKEN 无效或已被撤销。", "PRECEDENT_TOKEN is unknown or revoked.")
    return Text(
        f"令牌无效或已被撤销：请用新令牌运行 {login}。", f"The token is unknown or revoked: run {login} with a new one."
    )


def _detail(answer: Answer) -> str:
    try:
        error = parsed(answer.body)
    except RemoteError:
        return ""
    return error["detail"] if isinstance(error, dict) and isinstance(error.get("detail"), str) else ""
