const { schema, csrfToken } = document.getElementById("docs").dataset;

SwaggerUIBundle({
  url: schema,
  dom_id: "#docs",
  // The default would send the schema's address to an online validator.
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = csrfToken;
    return request;
  },
});
