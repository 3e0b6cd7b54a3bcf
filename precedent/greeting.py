"""What a web server says about getting in, as it starts."""

from django.urls import reverse


def how_to_sign_in(origin: str) -> str:
    from frontend import first_maintainer

    if token := first_maintainer.invite():
        link = origin + reverse("first-maintainer", args=[token])
        return f"Create the first maintainer with this one-time link: {link}"
    return (
        f"Maintainers sign in at {origin}{reverse('admin:index')}\n"
        "To reset a lost password, run: precedent manage changepassword NAME"
    )
