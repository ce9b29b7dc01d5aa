"""Cuts Chinese into words that the English rules can read. What is not listed is compared by character."""

import re
from functools import cache

from curator.language.chinese import simplified
from curator.language.sentences import CHINESE

_GLOSSARY = """
    never: 不要 不得 不能 不准 不许 不可以 不可 不应该 不应 不用 不再 不允许 不会 禁止 严禁 避免 切勿 请勿 没有
        不 别 勿 没; unnecessary: 不需要 不必 无需 不是必须 可选; rather: 而不是 而非 代替 替代 取代;
    must: 必须 应该 应当 需要 务必 一定 一律 总是 始终 永远 统一 全部 所有 每次 每个 任何 记得 确保 尽量 优先 请
        要 都 得 需 应;
    the: 的 地 了 吧 把 被 将 来 去 个 一个 进行 我们 我 你 本 这个 该 也 就 还 会 中 里 里面 内 先 项目
        仓库 直接 一下 过 做; use: 使用 采用 改用 用 通过 遵循 基于; is: 是 为 设为 设置为; in: 在 于;
    to: 到 至 向; from: 从; and: 和 与 及 以及 并且 并; or: 或者 或; but: 但是 但 不过; only: 只能 只 仅;
    except: 除了; unless: 除非; even: 即使 包括; when: 如果 若; may: 可以 允许; like: 喜欢 偏好;
    because: 因为; then: 然后 再; @before: 之前 以前 前; @after: 之后 以后 后; @when: 的时候 时;
    atmost: 不超过 不能超过 不得超过 不要超过 最多 最大 上限 以内;
    atleast: 至少 最少 最低 不低于 不少于 不能低于 不得低于 以上; enable: 启用 开启 打开; disable: 禁用 关闭;
    skip: 跳过; store in: 放在 位于 放到 存在 存放在 存储在 保存在; store: 存放 存储 保存 放;
    run: 运行 执行 跑; write: 编写 书写 写; add: 添加 加上 加 包含; delete: 删除 移除;
    edit: 修改 改动 编辑 改; keep: 保持 保留; manage: 管理; reply: 回答 回复 答复; commit: 提交;
    message: 信息 消息; test: 测试; unit: 单元; integration: 集成; dependency: 依赖; install: 安装;
    package: 包; format: 格式化; build: 构建 编译 打包; deploy: 部署 上线; release: 发布; merge: 合并; push: 推送;
    branch: 分支 分支上; code: 代码; comment: 注释; doc: 文档; file: 文件; directory: 目录 文件夹 目录下 文件夹下;
    environment: 环境 环境下; log: 日志;
    database: 数据库; cache: 缓存; queue: 队列; port: 端口; version: 版本; default: 默认; timeout: 超时; config: 配置;
    indent: 缩进; space: 空格; tab: 制表符; frontend: 前端; backend: 后端 后台; production: 生产 线上;
    development: 开发; local: 本地; user: 用户; api: 接口; chinese: 中文 汉语; english: 英文 英语;
    japanese: 日文 日语; short: 简短 简洁; long: 详细; async: 异步; sync: 同步; relative: 相对;
    absolute: 绝对; automatic: 自动; manual: 手动; dark: 深色 暗色; light: 浅色; camelcase: 驼峰;
    snake_case: 下划线; second: 秒钟 秒; minute: 分钟; hour: 小时; day: 天; character: 字符; framework: 框架;
    tool: 工具; style: 风格; name: 命名; time: 时间; timezone: 时区; currently: 当前 目前 现在; last: 最后;
    prefix: 前缀; suffix: 后缀; temporary: 临时 暂时; different: 不同; alias: 别名; level: 级别;
    distinguish: 区别 识别; separate: 分别; very: 非常 特别; 2: 两
"""
"""A meaning with `@` follows its clause in Chinese, and is moved to the front."""

_POSTPOSITION = re.compile(r"(?:^|(?<=[;.,]))([^;.,@]{0,300})@(\w+)")
_STOPS = str.maketrans({"。": " . ", "、": " and "})


def segment(text: str) -> str:
    """Put English words for the listed ones. The text must be in NFKC, which makes its punctuation ASCII."""
    meanings, pattern = _glossary()
    # A Chinese comma ends a clause, and the reach of a negation with it.
    text = simplified(text).replace(",", " ; ").translate(_STOPS)
    text = pattern.sub(lambda word: f" {meanings.get(word.group(), word.group())} ", text)
    return _POSTPOSITION.sub(r" \2 \1 , ", text)


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    entries = (entry.split(":") for entry in _GLOSSARY.split(";"))
    meanings = {word: meaning.strip() for meaning, words in entries for word in words.split()}
    longest_first = sorted((word for word in meanings if len(word) > 1), key=len, reverse=True)
    return meanings, re.compile(f"(?={CHINESE.pattern})(?:{'|'.join(longest_first)}|.)")
