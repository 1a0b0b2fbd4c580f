name: rebut
description: Review a pull request, and post the findings on its lines.
branding: {icon: message-square, color: gray-dark}

inputs:
  anthropic-api-key:
    description: The key that the reviewers use. Only the step that reviews gets it.
    required: true
  github-token:
    description: Fetches the pull request and posts the review. The step that reviews never gets it.
    default: ${{ github.token }}
  protocol:
    description: The protocol to run.
    default: second-opinion
  budget:
    description: The most to spend, in US dollars.
    default: "3"
  deadline:
    description: The longest that the review may take.
    default: 20m
  options:
    description: More options for `rebut run`, with spaces between them.
    default: ""
  comment:
    description: Whether to post the review. The job's summary has it in any case.
    default: "true"
  fail:
    description: Whether a review that needs attention fails the job. One that is incomplete always does.
    default: "true"

outputs:
  status:
    description: The exit status of `rebut run`. Empty if the pull request was not reviewed.
    value: ${{ steps.review.outputs.status }}
  sarif:
    description: The path of the result as SARIF. Empty if there is no result.
    value: ${{ steps.review.outputs.sarif }}
  json:
    description: The path of the result as JSON. Empty if there is no result.
    value: ${{ steps.review.outputs.json }}

# No step runs in the workspace, where a file of the pull request could steer Python, pip or git.
runs:
  using: composite
  steps:
    - name: Install
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        HAS_KEY: ${{ inputs.anthropic-api-key != '' }}
        GETS_NO_SECRETS: ${{ github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]' }}
      run: |
        if [ -z "$HEAD_SHA" ]; then
          echo "::error::rebut reviews pull requests. Run it on the pull_request event."
          exit 2
        elif [ "$HAS_KEY" = false ] && [ "$GETS_NO_SECRETS" = true ]; then
          why="Not reviewed: a pull request from a fork or from Dependabot gets no Actions secrets."
          echo "::warning::$why"
          echo "$why" >> "$GITHUB_STEP_SUMMARY"
          exit 0
        elif [ "$HAS_KEY" = false ]; then
          echo "::error::anthropic-api-key is empty. Is the secret set?"
          exit 2
        fi
        folder=$(mktemp -d "$RUNNER_TEMP/rebut.XXXXXX")
        cd "$folder"
        python3 -m venv .
        bin/pip install --quiet "$GITHUB_ACTION_PATH"
        # This wheel carries the Claude Code that rebut is tested with, and needs no install script.
        bin/pip install --quiet --no-deps --only-binary=:all: claude-agent-sdk==0.2.205
        sdk=$(bin/python -c 'from importlib.util import find_spec; print(find_spec("claude_agent_sdk").origin)')
        ln -s "$(dirname "$sdk")/_bundled/claude" bin/claude
        git init --quiet --initial-branch=main project
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    # The base is checked out. The pull request's own files are only ever read, out of git.
    - name: Fetch
      if: steps.install.outputs.folder != ''
      shell: bash
      working-directory: ${{ steps.install.outputs.folder }}/project
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.github-token }}
        COMMENT: ${{ inputs.comment }}
        PULL_URL: ${{ github.event.pull_request.html_url }}
        GIT_LFS_SKIP_SMUDGE: "1"
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: |
        login="!echo username=x-access-token; echo password=\$GH_TOKEN; true"
        git -c credential.helper= -c "credential.helper=$login" \
          fetch --quiet --no-tags "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" "$BASE_SHA" "$HEAD_SHA"
        git switch --quiet --detach "$BASE_SHA"
        if [ "$COMMENT" = true ]; then
          ../bin/rebut comment --pr "$PULL_URL" --read > ../earlier.json
        fi

    - name: Review
      id: review
      if: steps.install.outputs.folder != ''
      shell: bash
      working-directory: ${{ steps.install.outputs.folder }}/project
      env:
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        FOLDER: ${{ steps.install.outputs.folder }}
        REBUT_STATE_DIR: ${{ steps.install.outputs.folder }}/state
        RANGE: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
        PROTOCOL: ${{ inputs.protocol }}
        BUDGET: ${{ inputs.budget }}
        DEADLINE: ${{ inputs.deadline }}
        OPTIONS: ${{ inputs.options }}
      run: |
        PATH="$FOLDER/bin:$PATH"
        read -ra options <<< "${OPTIONS//$'\n'/ }"
        if [ -f "$FOLDER/earlier.json" ]; then
          options+=(--earlier "$FOLDER/earlier.json")
        fi
        status=0
        rebut run "$PROTOCOL" "$RANGE" --budget "$BUDGET" --deadline "$DEADLINE" --format markdown "${options[@]}" \
          >> "$GITHUB_STEP_SUMMARY" || status=$?
        echo "status=$status" >> "$GITHUB_OUTPUT"
        if [ "$(rebut runs --format json)" != "[]" ]; then
          for form in sarif json; do
            rebut show --format "$form" > "$FOLDER/review.$form"
            echo "$form=$FOLDER/review.$form" >> "$GITHUB_OUTPUT"
          done
          echo "ran=true" >> "$GITHUB_OUTPUT"
        elif [ "$status" -le 1 ]; then
          # No file could be read, so there is no run to show, and this calls no model.
          for form in sarif json; do
            rebut run "$PROTOCOL" "$RANGE" "${options[@]}" --format "$form" > "$FOLDER/review.$form" || true
            echo "$form=$FOLDER/review.$form" >> "$GITHUB_OUTPUT"
          done
        fi

    - name: Post
      if: steps.review.outputs.ran == 'true' && inputs.comment == 'true'
      shell: bash
      working-directory: ${{ steps.install.outputs.folder }}/project
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.github-token }}
        REBUT_STATE_DIR: ${{ steps.install.outputs.folder }}/state
        PULL_URL: ${{ github.event.pull_request.html_url }}
      run: ../bin/rebut comment --pr "$PULL_URL"

    - name: Pass or fail
      if: steps.review.outputs.status != ''
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        STATUS: ${{ steps.review.outputs.status }}
        FAIL: ${{ inputs.fail }}
      run: |
        if [ "$STATUS" = 1 ] && [ "$FAIL" = false ]; then
          exit 0
        fi
        exit "$STATUS"
